@NullMarked
package io.mirroredqueue.kubectl.report;

import org.jspecify.annotations.NullMarked;
