@NullMarked
package io.mirroredqueue.broker.plan;

import org.jspecify.annotations.NullMarked;
