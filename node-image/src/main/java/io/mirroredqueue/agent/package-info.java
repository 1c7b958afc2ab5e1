@NullMarked
package io.mirroredqueue.agent;

import org.jspecify.annotations.NullMarked;
