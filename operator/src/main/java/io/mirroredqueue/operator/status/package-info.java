@NullMarked
package io.mirroredqueue.operator.status;

import org.jspecify.annotations.NullMarked;
