@NullMarked
package io.mirroredqueue.kubectl.commands;

import org.jspecify.annotations.NullMarked;
