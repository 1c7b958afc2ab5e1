@NullMarked
package io.mirroredqueue.operator.observe;

import org.jspecify.annotations.NullMarked;
