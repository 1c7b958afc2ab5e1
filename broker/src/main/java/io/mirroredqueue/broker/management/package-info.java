@NullMarked
package io.mirroredqueue.broker.management;

import org.jspecify.annotations.NullMarked;
