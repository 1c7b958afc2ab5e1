@NullMarked
package io.mirroredqueue.kubectl.importing;

import org.jspecify.annotations.NullMarked;
