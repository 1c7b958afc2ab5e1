package io.mirroredqueue.agent;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The wait between two polls, where waking early does no harm. */
final class Pause {
  private Pause() {}

  static void of(Duration duration) {
    LockSupport.parkNanos(duration.toNanos());
  }
}
