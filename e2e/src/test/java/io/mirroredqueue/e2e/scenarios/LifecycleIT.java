package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Turnover;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("lifecycle")
@Order(13)
class LifecycleIT {
  @Test
  @Tag("recreate")
  @Tag(Selection.LONG)
  @Order(1)
  void aRecreatedClusterOpensItsKeptVolumes(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Workload workload = Workload.start(vhost);
    Resource orphan = vhost.policy("orphan", "pattern: nothing, mode: all");
    orphan.awaitReady();
    JsonNode spec = cluster.resource().get().path("spec");
    var pods = cluster.pods().uids();

    var clock = new Stopwatch();
    cluster.resource().delete();
    cluster.pods().awaitGone(pods.values(), Wait.TEARDOWN.minus(clock.elapsed()));
    orphan.delete();
    cluster.resource().apply(spec);

    workload.verify();
  }

  @Test
  @Tag("teardown")
  @Tag(Selection.LONG)
  @Order(2)
  void deletingTheNamespaceEndsWithinAMinute(Bench bench) {
    Namespace namespace = bench.useUpCluster().namespace();
    Vhost vhost = bench.vhost();
    Workload.behindOn("orders-0", vhost);
    vhost.declareQuorum("quorum").fill(50);
    Workload.start(vhost);

    namespace.startDeleting();

    namespace.awaitGone();
  }

  @Test
  @Tag("teardown-unattended")
  @Tag(Selection.LONG)
  @Order(3)
  void thePodsOfADeletedNamespaceStopWithoutTheOperator(Bench bench) {
    Cluster cluster = bench.useUpCluster();
    Vhost vhost = bench.vhost();
    Workload.behindOn("orders-0", vhost);
    vhost.declareQuorum("quorum").fill(50);
    var pods = cluster.pods().uids();
    bench.stopOperator();

    cluster.namespace().startDeleting();

    cluster.pods().awaitGone(pods.values(), Wait.TEARDOWN);
    // Only the operator can remove the policies' finalizers.
    Operator.start();
    cluster.namespace().awaitGone();
  }

  @Test
  @Tag("one-replica")
  @Tag(Selection.LONG)
  @Order(4)
  void oneReplicaUnderAnArbitraryUidRestartsWithItsData(Bench bench) {
    Cluster cluster =
        bench
            .ownCluster()
            .create(
                """
        replicas: 1, storage: {deleteWithCluster: true},
        pod: {securityContext: {runAsUser: 1000660000, runAsGroup: 0, fsGroup: 1000660000}}""")
            .awaitWhole();
    assertThat(cluster.pods().exec("orders-0", "id", "-u").succeeded()).isEqualTo("1000660000");
    Workload workload = Workload.start(bench.vhost());
    var turnover = new Turnover(cluster);

    cluster.changeConfig();

    turnover.awaitAllReplaced();
    workload.verify();
    assertThat(turnover.warnings()).anyMatch(warning -> warning.contains("outage"));
    cluster.resource().delete();
    Wait.until(
        "the claim goes with the cluster, as asked",
        Wait.TEARDOWN,
        () -> assertThat(cluster.namespace().kubectl("get", "pvc", "-o", "name")).isEmpty());
  }
}
