package io.mirroredqueue.e2e.scenarios;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.kube.SchedulingBlock;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("forming")
@Order(1)
class FormationIT {
  @Test
  @Tag("formation")
  void oneClusterFormsWhenTheFirstPodIsLate(Bench bench) {
    formWithLatePod(bench, "orders-0", ofSeconds(15));
  }

  /** A minute outlasts the broker's peer discovery, after which a node would boot alone. */
  @Test
  @Tag("formation-orders")
  @Tag(Selection.LONG)
  void oneClusterFormsWhicheverPodIsVeryLate(Bench bench) {
    List.of("orders-0", "orders-1", "orders-2")
        .forEach(pod -> formWithLatePod(bench, pod, ofSeconds(60)));
  }

  private static void formWithLatePod(Bench bench, String late, Duration delay) {
    Cluster cluster = bench.ownCluster();
    Resource early = cluster.policy("early", Json.fields("vhosts: [/], pattern: '.*', mode: all"));
    early.awaitReason("WaitingForCluster", Wait.REACTION);
    SchedulingBlock block = bench.keepPending(late);

    cluster.create("");
    Wait.until(
        "the other pods run",
        Wait.RECOVERY,
        () ->
            assertThat(cluster.podNamesExcept(late))
                .allSatisfy(
                    pod ->
                        assertThat(cluster.pods().get(pod).getStatus().getPhase())
                            .isEqualTo("Running")));
    Wait.throughout(
        "the cluster is not Ready without " + late,
        delay,
        () -> assertThat(cluster.resource().status().is("Ready")).isFalse());
    block.lift();

    cluster.awaitWhole();
    early.awaitReady();
    Vhost vhost = bench.vhost("/");
    vhost.declare("first", 3).want(Wanted.everywhere().under("early"));
    vhost.awaitCopies();
    bench.shareCluster();
  }
}
