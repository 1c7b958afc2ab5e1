package io.mirroredqueue.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Drives the real rules through random histories. {@code -Dhistories=N} runs more of them. */
class SimulationTest {
  private static final long HISTORIES = Long.getLong("histories", 10_000);

  @Test
  void everyHistoryKeepsItsMessagesAndSettles() {
    var failure =
        LongStream.range(0, HISTORIES)
            .parallel()
            .filter(seed -> History.violation(seed, StopRule::mayStop).isPresent())
            .mapToObj(History::trace)
            .findFirst();

    assertThat(failure).isEmpty();
  }

  @Test
  void stopRuleThatIgnoresSynchronisationLosesMessages() {
    var violations =
        LongStream.range(0, HISTORIES)
            .mapToObj(seed -> History.violation(seed, SimulationTest::ignoringSync));

    assertThat(
            violations
                .flatMap(Optional::stream)
                .filter(text -> text.startsWith("lost confirmed messages"))
                .findFirst())
        .isPresent();
  }

  /**
   * In each, a mirror is dropped after the ledger has named it, and its leader's volume is lost.
   */
  @Test
  void aDroppedMirrorInheritsNothing() {
    assertThat(LongStream.of(61_103, 76_032, 86_593))
        .allSatisfy(seed -> assertThat(History.violation(seed, StopRule::mayStop)).isEmpty());
  }

  @Test
  void seedDecidesTheWholeHistory() {
    var first = History.trace(7);

    assertThat(History.trace(7)).isEqualTo(first);
  }

  private static StopVerdict ignoringSync(Snapshot snapshot, String node) {
    var verdict = StopRule.mayStop(snapshot, node);
    return verdict instanceof StopVerdict.Blocked blocked
            && blocked.reason() == StopVerdict.Reason.ONLY_FULL_COPY
        ? new StopVerdict.Allowed(List.of())
        : verdict;
  }
}
