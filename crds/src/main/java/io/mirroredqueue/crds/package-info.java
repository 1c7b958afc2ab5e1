@NullMarked
package io.mirroredqueue.crds;

import org.jspecify.annotations.NullMarked;
