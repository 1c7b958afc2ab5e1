@NullMarked
package io.mirroredqueue.broker.snapshot;

import org.jspecify.annotations.NullMarked;
