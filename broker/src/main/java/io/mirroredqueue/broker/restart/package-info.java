@NullMarked
package io.mirroredqueue.broker.restart;

import org.jspecify.annotations.NullMarked;
