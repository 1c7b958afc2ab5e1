package io.mirroredqueue.broker.restart;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.exactly;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.onNodes;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static io.mirroredqueue.broker.GivenQueue.quorum;
import static io.mirroredqueue.broker.restart.StopVerdict.Reason.CLIENTS_OPEN;
import static io.mirroredqueue.broker.restart.StopVerdict.Reason.LEADER_CHANGING;
import static io.mirroredqueue.broker.restart.StopVerdict.Reason.MAJORITY;
import static io.mirroredqueue.broker.restart.StopVerdict.Reason.ONLY_FULL_COPY;
import static io.mirroredqueue.broker.restart.StopVerdict.Reason.OTHER_NODE_FIRST;
import static io.mirroredqueue.broker.restart.StopVerdict.Reason.PARTITION;
import static io.mirroredqueue.broker.restart.StopVerdict.Reason.QUORUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.AnyCluster;
import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.restart.StopVerdict.Allowed;
import io.mirroredqueue.broker.restart.StopVerdict.Blocked;
import io.mirroredqueue.broker.snapshot.NodeView.Job.Kind;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StopRuleTest {
  private static final StopVerdict ALLOWED = new Allowed(List.of());

  @Test
  void leaderWithASyncedMirrorMayStop() {
    assertThat(verdict(cluster(3, queue("q", 0).synced(1)), 0)).isEqualTo(ALLOWED);
  }

  @Test
  void leaderWithNoSyncedMirrorMayNotStop() {
    assertThat(verdict(cluster(3, queue("q", 0).unsynced(1)), 0))
        .isEqualTo(byQueue(ONLY_FULL_COPY));
    assertThat(verdict(cluster(3, queue("q", 0)), 0)).isEqualTo(byQueue(ONLY_FULL_COPY));
  }

  @Test
  void leaderMayNotStopWhileItsOldestMirrorIsUnsynced() {
    assertThat(verdict(cluster(3, queue("q", 0).unsynced(1).synced(2)), 0))
        .isEqualTo(byQueue(ONLY_FULL_COPY));
  }

  @Test
  void onlySyncedMirrorMayStopWhileItsLeaderRuns() {
    assertThat(verdict(cluster(3, queue("q", 0).synced(1)), 1)).isEqualTo(ALLOWED);
  }

  @Test
  void mirrorThatIsAboutToBePromotedMayNotStop() {
    assertThat(verdict(cluster(5, queue("q", 0).synced(1).down()).absent(0), 1))
        .isEqualTo(byQueue(LEADER_CHANGING));
  }

  @Test
  void nobodyStopsWhileATaskTakesACopyAway() {
    assertThat(verdict(cluster(3, queue("q", 0).synced(1)).working("q", Kind.SHIFT), 2))
        .isEqualTo(byQueue(LEADER_CHANGING));
  }

  @Test
  void waitThatCannotSucceedIsNotBegun() {
    var offline = new Allowed(List.of(id("q")));

    assertThat(verdict(cluster(1, queue("q", 0)), 0)).isEqualTo(offline);
    assertThat(verdict(cluster(3, queue("q", 0).unmirrored()), 0)).isEqualTo(offline);
    assertThat(verdict(cluster(3, queue("q", 0).under(exactly(1))), 0)).isEqualTo(offline);
    assertThat(verdict(cluster(3, queue("q", 0).under(onNodes(0))), 0)).isEqualTo(offline);
    assertThat(verdict(cluster(2, quorum("q", 0, 1)), 0)).isEqualTo(offline);
  }

  @Test
  void clusterKeepsItsMajority() {
    assertThat(verdict(cluster(3).absent(2), 0)).isEqualTo(byNodes(MAJORITY, 2));
    assertThat(verdict(cluster(5).absent(2), 0)).isEqualTo(ALLOWED);
  }

  @Test
  void quorumQueueKeepsItsMajority() {
    var given = cluster(5, quorum("q", 0, 1, 2)).absent(2);

    assertThat(verdict(given, 1)).isEqualTo(byQueue(QUORUM));
    assertThat(verdict(given, 3)).isEqualTo(ALLOWED);
  }

  @Test
  void nobodyStopsWhileViewsDiffer() {
    assertThat(verdict(cluster(5).silent(4), 0)).isEqualTo(byNodes(PARTITION));
    assertThat(verdict(cluster(5).apart(4), 0)).isEqualTo(byNodes(PARTITION));
  }

  @Test
  void highestHeldNodeGoesFirst() {
    var given = cluster(5).holding(1, 3);

    assertThat(verdict(given, 3)).isEqualTo(ALLOWED);
    assertThat(verdict(given, 1)).isEqualTo(byNodes(OTHER_NODE_FIRST, 3));
    assertThat(verdict(given, 4)).isEqualTo(byNodes(OTHER_NODE_FIRST, 3));
  }

  @Test
  void blockedNodeDoesNotHoldUpALowerOne() {
    assertThat(verdict(cluster(5, queue("q", 3)).holding(1, 3), 1)).isEqualTo(ALLOWED);
  }

  @Test
  void nodeThatIsLeavingIsWaitedFor() {
    assertThat(verdict(cluster(5).leaving(1).holding(3), 3))
        .isEqualTo(byNodes(OTHER_NODE_FIRST, 1));
  }

  @Test
  void wholeClusterStopsOnlyOnceAllClientsAreClosed() {
    assertThat(verdict(cluster(3).holding(0).closed(1, 2), 2)).isEqualTo(byNodes(CLIENTS_OPEN, 0));
  }

  @Test
  void wholeClusterStopsHoldersOfUnsyncedMirrorsFirst() {
    var given = cluster(3, queue("q", 2).synced(1).unsynced(0)).closed(0, 1, 2);

    assertThat(verdict(given, 0)).isEqualTo(ALLOWED);
    assertThat(verdict(given, 2)).isEqualTo(byNodes(OTHER_NODE_FIRST, 0));
  }

  @Test
  void lastNodeOfAStoppingClusterWaitsForNothing() {
    assertThat(verdict(cluster(3, queue("q", 0)).absent(1, 2).closed(0), 0))
        .isInstanceOf(Allowed.class);
  }

  @Test
  void stoppingClusterStillPromotesNoUnsyncedMirror() {
    assertThat(verdict(cluster(3, queue("q", 2).unsynced(0).promotingAlways()).closed(0, 1, 2), 2))
        .isEqualTo(byQueue(ONLY_FULL_COPY));
  }

  @Test
  void holdNamesTheQueueAndTheAlarmThatDelaysItsSync() {
    var blocked = (Blocked) verdict(cluster(3, queue("q", 0).unsynced(1)).alarm(1), 0);

    assertThat(blocked.explain()).contains("only synchronised copy of q", "alarm on mq-1");
    assertThat(blocked.needed()).containsExactly(id("q"));
  }

  @Property(seed = "1")
  void allowedStopLeavesEveryMirroredQueueAFullLeader(
      @ForAll(supplier = AnyCluster.class) Snapshot snapshot) {
    var exposed =
        snapshot.queues().stream()
            .filter(queue -> queue.mirroring().wanted(snapshot.members()) > 1)
            .filter(queue -> queue.mirrors().stream().limit(1).noneMatch(queue.synced()::contains));

    assertThat(exposed)
        .allSatisfy(
            queue ->
                assertThat(StopRule.mayStop(snapshot, queue.leader())).isInstanceOf(Blocked.class));
  }

  @Property(seed = "1")
  void atMostOneHeldNodeMayGo(@ForAll(supplier = AnyCluster.class) Snapshot snapshot) {
    var going =
        snapshot.running().stream()
            .filter(node -> !snapshot.staying().contains(node))
            .filter(node -> StopRule.mayStop(snapshot, node) instanceof Allowed);

    assertThat(going).hasSizeLessThan(2);
  }

  private static StopVerdict verdict(Given given, int node) {
    return StopRule.mayStop(given.snapshot(), Given.name(node));
  }

  private static Blocked byQueue(StopVerdict.Reason reason) {
    return new Blocked(reason, List.of(), List.of(id("q")));
  }

  private static Blocked byNodes(StopVerdict.Reason reason, int... nodes) {
    return new Blocked(reason, Given.names(nodes), List.of());
  }

  @Test
  void silentPeersAreNotTakenForStopping() {
    assertThat(StopRule.everyoneStopping(cluster(3).holding(0).silent(1).silent(2).snapshot()))
        .isFalse();
  }
}
