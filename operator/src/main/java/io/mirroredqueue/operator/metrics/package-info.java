@NullMarked
package io.mirroredqueue.operator.metrics;

import org.jspecify.annotations.NullMarked;
