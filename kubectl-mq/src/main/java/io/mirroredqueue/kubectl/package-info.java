@NullMarked
package io.mirroredqueue.kubectl;

import org.jspecify.annotations.NullMarked;
