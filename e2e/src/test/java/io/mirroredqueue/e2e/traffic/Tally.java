package io.mirroredqueue.e2e.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.run.Steps;
import java.util.List;
import java.util.stream.Stream;

/** The outcome of comparing confirmed ids with received ones. */
public record Tally(int confirmed, int duplicates, int overtaken, List<String> losses) {
  public static final Tally NONE = new Tally(0, 0, 0, List.of());

  public Tally plus(Tally other) {
    return new Tally(
        confirmed + other.confirmed,
        duplicates + other.duplicates,
        overtaken + other.overtaken,
        Stream.concat(losses.stream(), other.losses.stream()).toList());
  }

  public void assertNothingLost(String what) {
    assertThat(losses).as("CONFIRMED MESSAGES LOST from " + what).isEmpty();
    Steps.figure(what, confirmed + " confirmed, 0 missing, " + duplicates + " duplicates");
  }

  public void assertInOrder() {
    assertThat(overtaken).as("messages that first arrived after a later one").isZero();
  }
}
