@NullMarked
package io.mirroredqueue.broker.policy;

import org.jspecify.annotations.NullMarked;
