package io.mirroredqueue.broker.membership;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static io.mirroredqueue.broker.GivenQueue.quorum;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.AnyCluster;
import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LedgerTest {
  @Test
  void heirIsTheFirstSurvivorWithAFullCopy() {
    var ledger = Ledger.of(cluster(4, queue("q", 0).unsynced(1).synced(2, 3)).snapshot());

    assertThat(heirs(ledger, 0)).containsExactly(new Ledger.Heir(id("q"), "mq-2"));
    assertThat(heirs(ledger, 0, 2, 3)).isEmpty();
  }

  @Test
  void heirNeedsBothTheLedgerAndItsOwnVolume() {
    var ledger = Ledger.of(cluster(4, queue("q", 0).unsynced(1).synced(2, 3)).snapshot());
    var copy = Set.of(id("q"));

    assertThat(ledger.heirs(Map.of("mq-1", copy, "mq-2", Set.of(), "mq-3", copy)))
        .containsExactly(new Ledger.Heir(id("q"), "mq-3"));
  }

  @Test
  void onlyDurableClassicQueuesWithASecondFullCopyAreNoted() {
    var snapshot =
        cluster(
                3,
                queue("alone", 0).unsynced(1),
                queue("brief", 0).synced(1).notDurable(),
                quorum("raft", 0, 1, 2))
            .snapshot();

    assertThat(Ledger.of(snapshot).queues()).isEmpty();
  }

  @Property(seed = "1")
  void ledgerReadBackFromTheVolumeNamesOnlyFullSurvivors(
      @ForAll(supplier = AnyCluster.class) Snapshot snapshot) {
    var heirs = heirs(Json.read(Json.write(Ledger.of(snapshot)), Ledger.class), 0);

    for (var queue : snapshot.queues()) {
      var named =
          heirs.stream()
              .filter(heir -> heir.queue().equals(queue.id()))
              .map(Ledger.Heir::node)
              .toList();
      assertThat(named)
          .hasSize(queue.synced().isEmpty() ? 0 : 1)
          .isSubsetOf(queue.fullCopies())
          .doesNotContain("mq-0");
    }
  }

  private static List<Ledger.Heir> heirs(Ledger ledger, int... lost) {
    return ledger.heirs(
        ledger.holdersBesides(Given.names(lost)).stream()
            .collect(Collectors.toMap(node -> node, ledger::copiesOn)));
  }
}
