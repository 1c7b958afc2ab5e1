package io.mirroredqueue.e2e.run;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The running commentary: one line a step, with the time since the scenario began. */
public final class Steps {
  private static volatile Stopwatch clock = new Stopwatch();

  private Steps() {}

  public static void begin(String title) {
    clock = new Stopwatch();
    System.out.printf("%n== %s (%s)%n", title, Instant.now().truncatedTo(ChronoUnit.SECONDS));
  }

  public static void log(String step) {
    System.out.printf("%9s  %s%n", clock, step);
  }

  public static void figure(String name, Object value) {
    log("MEASURED " + name + ": " + value);
  }
}
