@NullMarked
package io.mirroredqueue.kubectl.connect;

import org.jspecify.annotations.NullMarked;
