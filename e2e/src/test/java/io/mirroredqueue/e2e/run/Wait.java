package io.mirroredqueue.e2e.run;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.time.Duration;

/** Waits on checks that fail by throwing, so that a timeout can show the last thing seen. */
public final class Wait {
  /** Enough for what needs no broker to boot. */
  public static final Duration REACTION = ofSeconds(30);

  /** Enough for a cluster to form, or to recover from one fault. */
  public static final Duration RECOVERY = ofSeconds(150);

  /** Enough for work that takes the nodes in turn. */
  public static final Duration ROLLOUT = ofMinutes(4);

  /** The promised limit for deleting all pods, a cluster or its namespace. */
  public static final Duration TEARDOWN = ofSeconds(60);

  /** Longer than the operator's slowest poll, so that what it was going to do has begun. */
  public static final Duration ONE_POLL = ofSeconds(7);

  private static final Duration INTERVAL = ofMillis(500);

  private Wait() {}

  public static void until(String what, Duration limit, Runnable check) {
    var clock = new Stopwatch();
    quietlyUntil(what, limit, check);
    Steps.log(what + " (" + clock + ")");
  }

  public static void quietlyUntil(String what, Duration limit, Runnable check) {
    var clock = new Stopwatch();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError | RuntimeException notYet) {
        if (clock.passed(limit)) {
          throw new AssertionError(
              "Waited " + clock + " in vain until " + what + ". Last seen: " + notYet, notYet);
        }
      }
      sleep(INTERVAL);
    }
  }

  public static void throughout(String what, Duration period, Runnable check) {
    var clock = new Stopwatch();
    do {
      sleep(INTERVAL);
      try {
        check.run();
      } catch (AssertionError broken) {
        throw new AssertionError(
            "After " + clock + " it was no longer true that " + what + ": " + broken.getMessage(),
            broken);
      }
    } while (!clock.passed(period));
    Steps.log(what + " (watched for " + clock + ")");
  }

  public static void sleep(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Keeps the thread's interrupt flag and gives an unchecked exception to throw. */
  public static RuntimeException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new IllegalStateException("interrupted", cause);
  }
}
