@NullMarked
package io.mirroredqueue.broker.membership;

import org.jspecify.annotations.NullMarked;
