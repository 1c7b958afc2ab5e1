package io.mirroredqueue.e2e.run;

import java.time.Duration;
import java.util.Locale;

/** Time since a moment, printed in seconds. */
public final class Stopwatch {
  private final long start = System.nanoTime();

  public Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  public boolean passed(Duration limit) {
    return elapsed().compareTo(limit) >= 0;
  }

  public static String format(Duration duration) {
    return String.format(Locale.ROOT, "%.1f s", duration.toMillis() / 1000.0);
  }

  @Override
  public String toString() {
    return format(elapsed());
  }
}
