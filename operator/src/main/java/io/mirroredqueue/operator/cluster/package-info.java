@NullMarked
package io.mirroredqueue.operator.cluster;

import org.jspecify.annotations.NullMarked;
