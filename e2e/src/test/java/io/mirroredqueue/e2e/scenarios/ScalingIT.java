package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Copies;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("scaling")
@Order(11)
class ScalingIT {
  @Test
  @Tag("scale")
  void threeToFiveToThreeMovesCopiesLeadersAndUnmirroredQueues(Bench bench) {
    Vhost vhost = bench.vhost();
    Workload workload = Workload.start(vhost);

    scale(vhost, 5);
    vhost.awaitBalancedLeaders();
    vhost.declareOn("orders-4", "unmirrored", 1).fill(100);
    scale(vhost, 3);

    workload.verify().stall().assertBrief();
  }

  @Test
  @Tag("scale-blocked")
  void aQueuePinnedToTheDepartingNodeBlocksByName(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    vhost.policy("pinned", "pattern: '.*', mode: nodes, nodes: [orders-2]").awaitReady();
    Queues pinned =
        vhost.declareOn("orders-2", "pinned", 1).fill(50).want(Wanted.on(List.of("orders-2")));
    var pods = cluster.pods().uids();

    cluster.scale(2);

    assertThat(cluster.resource().awaitStalled("ScaleDownBlocked", Wait.REACTION).message())
        .contains(pinned.first());
    scale(vhost, 3);
    assertThat(cluster.pods().uids()).isEqualTo(pods);
    vhost.backlog().verify();
  }

  @Test
  @Tag("rebalance")
  @Tag(Selection.LONG)
  void leadersSpreadOutAfterARestartUnlessThatIsTurnedOff(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    bench.afterwards(() -> cluster.resource().edit("rebalance: {enabled: true}"));
    cluster.resource().edit("rebalance: {enabled: false}");
    cluster.resource().awaitReady();
    Workload workload = Workload.start(vhost);
    cluster.pods().delete("orders-1");
    vhost.awaitWhole();
    Wait.throughout(
        "orders-1 gets no leader back",
        Wait.ONE_POLL,
        () -> assertThat(vhost.queues()).extracting(Copies::leader).doesNotContain("orders-1"));

    cluster.resource().edit("rebalance: {enabled: true}");

    vhost.awaitBalancedLeaders();
    workload.verify();
  }

  @Test
  @Tag("scale-to-zero")
  @Tag(Selection.LONG)
  void zeroReplicasKeepTheData(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Workload.behindOn("orders-2", vhost);
    Workload workload = Workload.start(vhost);
    var pods = cluster.pods().uids();

    cluster.scale(0);
    cluster.pods().awaitGone(pods.values(), Wait.TEARDOWN);
    cluster.resource().awaitReason("Stopped", Wait.REACTION).assertReady();
    cluster.scale(3);

    workload.verify();
  }

  @Test
  @Tag("scale-to-one")
  @Tag(Selection.LONG)
  void volumesLeftByAScaleDownDoNotPoisonTheNextScaleUp(Bench bench) {
    Vhost vhost = bench.vhost();
    vhost.declareQuorum("quorum").fill(50);
    Workload workload = Workload.start(vhost);

    scale(vhost, 1);
    workload.traffic().awaitFlowing();
    scale(vhost, 3);

    workload.verify();
  }

  private static void scale(Vhost vhost, int replicas) {
    var clock = new Stopwatch();
    vhost.cluster().scale(replicas);
    vhost.cluster().awaitMembers(Wait.ROLLOUT);
    vhost.awaitWhole();
    Steps.figure("time to scale to " + replicas, clock);
  }
}
