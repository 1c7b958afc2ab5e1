@NullMarked
package io.mirroredqueue.operator.policy;

import org.jspecify.annotations.NullMarked;
