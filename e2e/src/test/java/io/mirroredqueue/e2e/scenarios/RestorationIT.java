package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Copies;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Mirror;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.kube.SchedulingBlock;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("restoration")
@Order(7)
class RestorationIT {
  @Test
  @Tag("failover")
  void killingALeaderPromotesASynchronisedMirror(Bench bench) {
    Vhost vhost = bench.vhost();
    Workload workload = Workload.start(vhost);
    List<Copies> led =
        vhost.queues().stream().filter(queue -> queue.leader().equals("orders-0")).toList();
    assertThat(led).as("queues led by orders-0").isNotEmpty();

    var clock = new Stopwatch();
    vhost.cluster().pods().kill("orders-0");

    Wait.until(
        "synchronised mirrors have taken over",
        Wait.REACTION,
        () -> {
          Map<String, String> leaders =
              vhost.queues().stream().collect(Collectors.toMap(Copies::queue, Copies::leader));
          led.forEach(
              before ->
                  assertThat(leaders.get(before.queue()))
                      .as("the leader after %s", before)
                      .isIn(before.synchronised()));
        });
    workload.traffic().awaitFlowing();
    Steps.figure("time until messages flow again", clock);
    workload.verify();
  }

  @Test
  @Tag("queue-down")
  void aQueueWithNoGoodMirrorIsShownAsDownAndComesBackFull(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Queues queues = Workload.behindOn("orders-1", vhost);
    SchedulingBlock block = bench.keepPending("orders-1");

    cluster.pods().kill("orders-1");

    Consumer<Status> showsThemDown =
        status -> {
          assertThat(status.is("Ready")).as("Ready").isFalse();
          assertThat(status.count("queues/down"))
              .as("queues down")
              .isEqualTo(queues.names().size());
          assertThat(status.count("queues/synchronised")).as("queues synchronised").isZero();
        };
    cluster.resource().await("shows the queues as down", Wait.REACTION, showsThemDown);
    Resource.policy(cluster.namespace(), "manual")
        .await(
            "reports QueuesDown",
            Wait.REACTION,
            showsThemDown.andThen(status -> assertThat(status.reason()).isEqualTo("QueuesDown")));
    block.lift();
    vhost.awaitWhole();
    vhost.backlog().verify();
  }

  @Test
  @Tag("dead-mirror")
  void aDeadMirrorIsReplacedAlsoUnderAPolicySetWithRabbitmqctl(Bench bench) {
    Vhost vhost = bench.vhost();
    // Manual sync and promotion of any mirror, by default: the new mirror must not stay empty.
    vhost
        .cluster()
        .ctl()
        .run("set_policy", "-p", vhost.name(), "by-hand", ".*", "{\"ha-mode\":\"all\"}");
    Queues queues = vhost.declare("q", 3).want(Wanted.everywhere().under("by-hand"));
    vhost.awaitCopies();
    queues.fill(100);
    var mirror = new Mirror(vhost, queues.first());
    String version = mirror.policyVersion();

    mirror.stop();

    vhost.awaitCopies();
    assertThat(mirror.policyVersion()).as("the queue's policy version").isEqualTo(version);
    vhost.backlog().verify();
  }

  @Test
  @Tag("declare-during-boot")
  void queuesDeclaredWhileANodeBootsGetItsMirror(Bench bench) {
    Vhost vhost = bench.vhost();
    Pods pods = vhost.cluster().pods();
    vhost.policy("all", "pattern: '.*', mode: all").awaitReady();
    String old = pods.uids().get("orders-2");
    pods.delete("orders-2");
    pods.awaitGone(List.of(old), Wait.TEARDOWN);

    // The window in which RabbitMQ forgets the booting node lasts about four seconds.
    Wait.until(
        "declared queues until orders-2 was ready",
        Wait.RECOVERY,
        () -> {
          vhost.declareOn("orders-0", "q", 1).want(Wanted.everywhere());
          assertThat(pods.serving()).contains("orders-2");
        });

    vhost.awaitWhole();
  }

  @Test
  @Tag("reschedule")
  void aHundredQueuesGetTheirCopiesBackAfterAPodMoves(Bench bench) {
    Vhost vhost = hundredQueues(bench);

    var clock = new Stopwatch();
    vhost.cluster().pods().delete("orders-1");

    awaitRecovery(vhost, clock, "a pod was rescheduled");
  }

  @Test
  @Tag("power-cut")
  void aHundredQueuesGetTheirCopiesBackAfterAPowerCut(Bench bench) {
    Lab.required("to cut the power");
    Vhost vhost = hundredQueues(bench);
    List<String> hosts = Kube.hosts();

    Lab.powerOff(hosts);
    var clock = new Stopwatch();
    Lab.restore(hosts);

    awaitRecovery(vhost, clock, "the power came back");
  }

  @Test
  @Tag("stale-terms")
  void aPowerCutKeepsAQueueWhoseLeaderOnceStoppedAsAnEmptyMirror(Bench bench) {
    Lab.required("to cut the power");
    Cluster cluster = bench.ownCluster().create("rebalance: {enabled: false}").awaitWhole();
    Vhost vhost = bench.vhost();
    vhost.policy("all", "pattern: '.*', mode: all").awaitReady();
    Queues queue = vhost.declareOn("orders-0", "q", 1).want(Wanted.everywhere());
    // Each leaves a note on its node that the queue is empty.
    for (int mirror = 0; mirror < 2; mirror++) {
      vhost.awaitCopies();
      new Mirror(vhost, queue.first()).stop();
    }
    vhost.awaitCopies();
    queue.fill(100);
    String leader = cluster.pods().uids().get("orders-0");
    cluster.pods().kill("orders-0");
    cluster.pods().awaitGone(List.of(leader), Wait.TEARDOWN);
    vhost.awaitWhole();

    Lab.powerOff(Kube.hosts());
    var clock = new Stopwatch();
    Lab.restoreAll();

    awaitRecovery(vhost, clock, "the power came back");
  }

  private static Vhost hundredQueues(Bench bench) {
    Vhost vhost = bench.vhost();
    vhost.policy("two", "pattern: '^two', mode: exactly, count: 2").awaitReady();
    vhost.policy("all", "pattern: '^all', mode: all").awaitReady();
    // Only a queue that wants every node needs the returning one.
    vhost.declare("two", 90).fill(500).want(Wanted.synced(2));
    vhost.declare("all", 10).fill(500).want(Wanted.everywhere());
    vhost.awaitCopies();
    return vhost;
  }

  private static void awaitRecovery(Vhost vhost, Stopwatch clock, String since) {
    vhost.cluster().awaitMembers(Wait.RECOVERY);
    Wait.quietlyUntil("all copies are back", Wait.RECOVERY, vhost::assertCopies);
    Steps.figure("time until all copies were back after " + since, clock);
    vhost.awaitWhole();
    vhost.backlog().verify();
  }
}
