@NullMarked
package io.mirroredqueue.broker.protocol;

import org.jspecify.annotations.NullMarked;
