package io.mirroredqueue.e2e.scenarios;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Placement;
import io.mirroredqueue.e2e.cluster.Turnover;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.kube.SchedulingBlock;
import io.mirroredqueue.e2e.run.Background;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("evictions")
@Order(12)
class EvictionIT {
  @Test
  @Tag("hold")
  @Order(1)
  void aDeletedPodHandsOverItsQueuesAlsoWhileTheOperatorIsDown(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Workload.behindOn("orders-0", vhost);
    Workload workload = Workload.start(vhost);
    bench.stopOperator();
    SchedulingBlock block = bench.keepPending("orders-0");
    String old = cluster.pods().uids().get("orders-0");

    cluster.pods().delete("orders-0");

    cluster.pods().awaitGone(List.of(old), Wait.TEARDOWN);
    vhost.awaitCopiesOn(cluster.podNamesExcept("orders-0"), Wait.REACTION);
    vhost.backlog().verify();
    block.lift();
    cluster.awaitMembers(Wait.RECOVERY);
    Operator.start();
    workload.verify();
  }

  @Test
  @Tag("drain")
  @Order(2)
  void drainingTwoHostsAtOnceTakesOnePodAtATime(Bench bench) {
    Lab.required("for volumes that follow a pod to another host");
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    var placement = new Placement(cluster);
    placement.spread();
    List<Pod> victims = placement.alone().subList(0, 2);
    List<String> hosts = victims.stream().map(Pods::host).toList();
    Workload.behindOn(Pods.name(victims.get(0)), vhost);
    Workload workload = Workload.start(vhost);
    var turnover = new Turnover(cluster);

    for (String host : hosts) {
      bench.afterwards(() -> Kube.kubectl("uncordon", host));
      Kube.kubectl("cordon", host);
    }
    var drains =
        hosts.stream()
            .map(
                host ->
                    Background.once(
                        () ->
                            Kube.kubectl(
                                "drain",
                                host,
                                "--ignore-daemonsets",
                                "--delete-emptydir-data",
                                "--timeout=" + Wait.ROLLOUT.toSeconds() + "s")))
            .toList();

    turnover.awaitReplaced(victims.stream().map(Pods::name).toList());
    drains.forEach(CompletableFuture::join);
    workload.verify().stall().assertBrief();
  }

  /** Follows the drain, whose crowded pods it spreads out again. */
  @Test
  @Tag("delete-all")
  @Order(3)
  void deletingAllPodsEndsWithinAMinuteAndKeepsTheData(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Workload.behindOn("orders-2", vhost);
    Workload workload = Workload.start(vhost);
    var pods = cluster.pods().uids();

    cluster.namespace().kubectl("delete", "pods", "--all", "--wait=false");

    cluster.pods().awaitGone(pods.values(), Wait.TEARDOWN);
    workload.verify();
  }
}
