package io.mirroredqueue.e2e.traffic;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.run.Stopwatch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A wait between two confirms, with what is needed to find it in the logs. */
public record Stall(Duration length, Instant end, String queue, String lastTrouble) {
  private static final Duration PLANNED_WORK_LIMIT = ofSeconds(5);

  /** Checks the promise made for rolls, drains and scaling. */
  public void assertBrief() {
    assertThat(length)
        .as("the longest publish stall, %s", this)
        .isLessThanOrEqualTo(PLANNED_WORK_LIMIT);
  }

  @Override
  public String toString() {
    return Stopwatch.format(length)
        + " on "
        + queue
        + " until "
        + end.truncatedTo(ChronoUnit.MILLIS)
        + (lastTrouble.isEmpty() ? "" : " (" + lastTrouble + ")");
  }
}
