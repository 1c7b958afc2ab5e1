package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.chaos.Chaos;
import io.mirroredqueue.e2e.chaos.Fault;
import io.mirroredqueue.e2e.chaos.Round;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.run.Options;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random faults against one cluster under traffic. Options: {@code --seed}, {@code --faults} single
 * faults, then {@code --pairs} overlapping ones, and {@code --duration}, after which none begins.
 */
@Scenarios
@Tag("soak")
@Order(14)
class ChaosIT {
  @Test
  @Tag("chaos")
  @Tag(Selection.LONG)
  void randomFaultsLoseNoConfirmedMessageSilently(Bench bench) {
    Lab.required("for power cuts and partitions");
    long seed = Options.get("seed").map(Long::parseLong).orElseGet(System::currentTimeMillis);
    Optional<Duration> duration = Options.duration("duration");
    int pairs = Options.number("pairs", 0);
    int unlessTold = duration.isPresent() ? 10_000 : Fault.values().length;
    int singles = Options.number("faults", pairs > 0 ? 0 : unlessTold);
    List<Round> rounds = Round.draw(seed, singles, pairs);
    assertThat(rounds).as("rounds to play").isNotEmpty();
    Steps.log("seed " + seed);

    bench.useUpCluster();
    var chaos = new Chaos(bench.vhost());
    var clock = new Stopwatch();
    try {
      rounds.stream()
          .takeWhile(round -> duration.filter(clock::passed).isEmpty())
          .forEachOrdered(chaos::play);
    } finally {
      chaos.summarise(seed);
    }
  }
}
