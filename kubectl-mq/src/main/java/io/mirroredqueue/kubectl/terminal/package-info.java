@NullMarked
package io.mirroredqueue.kubectl.terminal;

import org.jspecify.annotations.NullMarked;
