@NullMarked
package io.mirroredqueue.operator.objects;

import org.jspecify.annotations.NullMarked;
