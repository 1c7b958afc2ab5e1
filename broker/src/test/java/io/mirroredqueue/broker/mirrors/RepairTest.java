package io.mirroredqueue.broker.mirrors;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.exactly;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.onNodes;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.AnyCluster;
import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.NodeView.Job.Kind;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RepairTest {
  @Test
  void missingMirrorGoesToTheLeastLoadedNode() {
    assertThat(plan(cluster(3, queue("q", 0), queue("other", 0).synced(1))))
        .containsExactly(add(2, true));
  }

  @Test
  void stoppingNodeGetsNoMirror() {
    assertThat(plan(cluster(3, queue("q", 0)).holding(1))).containsExactly(add(2, true));
  }

  @Test
  void heldNodesThatMayMirrorOnlyToEachOtherDoSo() {
    var snapshot = cluster(3, queue("q", 0).under(onNodes(0, 2))).holding(0, 2).snapshot();

    assertThat(Repair.plan(snapshot, 2, Set.of(id("q")), any -> true))
        .containsExactly(add(2, true));
  }

  @Test
  void manualRestoresTheCountWithoutSyncing() {
    assertThat(plan(cluster(2, queue("q", 0).manual()))).containsExactly(add(1, false));
    assertThat(plan(cluster(2, queue("q", 0).unsynced(1).manual()))).isEmpty();
  }

  @Test
  void mirrorThatCouldBePromotedEmptyIsSyncedEvenUnderManual() {
    assertThat(plan(cluster(2, queue("q", 0).manual().promotingAlways())))
        .containsExactly(add(1, true));
  }

  @Test
  void pacedSyncsAreFewAndLeastProtectedFirst() {
    var given =
        cluster(
            3,
            queue("safer", 0).synced(1).unsynced(2).under(exactly(3)).manual(),
            queue("busy", 0).unsynced(1).manual(),
            queue("q", 0).unsynced(1).manual());

    assertThat(plan(given.paced().working("busy", Kind.BUILD)))
        .containsExactly(new Task.Sync(id("q")));
  }

  @Test
  void queueThatAStopWaitsForGoesFirst() {
    var snapshot =
        cluster(3, queue("a", 0).unsynced(1).manual(), queue("q", 0).unsynced(1).manual())
            .paced()
            .snapshot();

    assertThat(Repair.plan(snapshot, 1, Set.of(id("q")), any -> true))
        .containsExactly(new Task.Sync(id("q")));
  }

  @Test
  void nothingBeginsDuringAnAlarmOrAPartitionOrOnAQueueThatIsDown() {
    assertThat(plan(cluster(3, queue("q", 0)).alarm(2))).isEmpty();
    assertThat(plan(cluster(3, queue("q", 0)).silent(2))).isEmpty();
    assertThat(plan(cluster(3, queue("q", 0).down()))).isEmpty();
  }

  @Test
  void surplusIsTakenFromTheUnsyncedMirrors() {
    assertThat(plan(cluster(3, queue("q", 0).unsynced(1).synced(2))))
        .containsExactly(new Task.DropMirror(id("q"), "mq-1", Given.names(0, 2)));
  }

  @Test
  void surplusStaysWhileANodeIsStopping() {
    assertThat(plan(cluster(3, queue("q", 0).synced(1, 2)).holding(1))).isEmpty();
  }

  @Test
  void misplacedFullCopyStaysUntilItsReplacementIsFull() {
    assertThat(plan(cluster(3, queue("q", 0).synced(1).unsynced(2).under(onNodes(0, 2)))))
        .containsExactly(new Task.Sync(id("q")));
  }

  @Test
  void misplacedLeaderHandsOverToASyncedMirror() {
    assertThat(plan(cluster(3, queue("q", 0).synced(1, 2).under(onNodes(1, 2)))))
        .containsExactly(new Task.MoveLeader(id("q"), "mq-1", List.of()));
  }

  @Property(seed = "1")
  void droppedMirrorIsNeverAFullCopyThatIsStillWanted(
      @ForAll(supplier = AnyCluster.class) Snapshot snapshot) {
    for (var queue : snapshot.queues()) {
      var kept = new ArrayList<>(queue.fullCopies());
      for (var task : Repair.plan(snapshot, 2, Set.of(), queue.id()::equals)) {
        if (task instanceof Task.DropMirror drop) {
          kept.remove(drop.node());
        }
      }
      assertThat(kept)
          .hasSizeGreaterThanOrEqualTo(
              Math.min(queue.fullCopies().size(), queue.mirroring().wanted(snapshot.members())));
    }
  }

  @Property(seed = "1")
  void newMirrorsGoOnlyToStayingNodesThatThePolicyAllows(
      @ForAll(supplier = AnyCluster.class) Snapshot snapshot) {
    for (var queue : snapshot.queues()) {
      var targets =
          Repair.plan(snapshot, 2, Set.of(), queue.id()::equals).stream()
              .flatMap(
                  task ->
                      task instanceof Task.AddMirrors add
                          ? add.nodes().stream()
                          : Stream.<String>empty());
      assertThat(targets)
          .allMatch(
              node ->
                  snapshot.staying().contains(node)
                      && queue.allows(node)
                      && !queue.holders().contains(node));
    }
  }

  private static List<Task> plan(Given given) {
    return Repair.plan(given.snapshot(), 2, Set.of(), any -> true);
  }

  private static Task add(int node, boolean sync) {
    return new Task.AddMirrors(id("q"), Given.names(node), sync);
  }
}
