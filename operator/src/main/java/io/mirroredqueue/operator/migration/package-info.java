@NullMarked
package io.mirroredqueue.operator.migration;

import org.jspecify.annotations.NullMarked;
