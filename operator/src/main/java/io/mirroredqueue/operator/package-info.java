@NullMarked
package io.mirroredqueue.operator;

import org.jspecify.annotations.NullMarked;
