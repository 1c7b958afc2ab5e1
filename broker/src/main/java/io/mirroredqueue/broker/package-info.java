@NullMarked
package io.mirroredqueue.broker;

import org.jspecify.annotations.NullMarked;
