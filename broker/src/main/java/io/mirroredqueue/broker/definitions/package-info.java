@NullMarked
package io.mirroredqueue.broker.definitions;

import org.jspecify.annotations.NullMarked;
