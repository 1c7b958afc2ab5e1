@NullMarked
package io.mirroredqueue.broker.mirrors;

import org.jspecify.annotations.NullMarked;
