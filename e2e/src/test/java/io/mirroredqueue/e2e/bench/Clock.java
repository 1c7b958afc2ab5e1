package io.mirroredqueue.e2e.bench;

import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Times how long something takes to become true. */
public final class Clock {
  private Clock() {}

  /** Returns the seconds from the start of the action, or infinity past the limit. */
  public static double until(
      Runnable action, Duration interval, Duration limit, BooleanSupplier done) {
    var clock = new Stopwatch();
    action.run();
    while (!clock.passed(limit)) {
      try {
        if (done.getAsBoolean()) {
          return clock.elapsed().toMillis() / 1000.0;
        }
      } catch (AssertionError | RuntimeException unreachable) {
        // A node that does not answer is one way of not being done.
      }
      Wait.sleep(interval);
    }
    return Double.POSITIVE_INFINITY;
  }

  public static Duration of(Runnable action) {
    var clock = new Stopwatch();
    action.run();
    return clock.elapsed();
  }
}
