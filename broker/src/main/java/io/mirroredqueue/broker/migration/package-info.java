@NullMarked
package io.mirroredqueue.broker.migration;

import org.jspecify.annotations.NullMarked;
