@NullMarked
package io.mirroredqueue.broker.upgrade;

import org.jspecify.annotations.NullMarked;
