package io.mirroredqueue.agent;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The agent's few lines share the container's output with the broker's. */
final class Log {
  private Log() {}

  static void say(String message) {
    System.out.println(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " [agent] " + message);
  }
}
