package io.mirroredqueue.e2e.scenarios;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.broker.Rabbitmqctl;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Placement;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Background;
import io.mirroredqueue.e2e.run.Options;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("network")
@Order(10)
class NetworkIT {
  private static final Pattern LOST_PEER =
      Pattern.compile("net_tick_timeout|not responding|Cluster minority");

  @Test
  @Tag("partition")
  void theMajorityCarriesOnAndRollsFreeze(Bench bench) {
    Lab.required("to cut a host off");
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Pod victim = new Placement(cluster).aloneAndAwayFromOperator();
    String pod = Pods.name(victim);
    Workload workload = Workload.start(vhost);
    var pods = cluster.pods().uids();
    long pauses = pauses(cluster, pod);
    JsonNode setting = cluster.resource().get().at("/spec/config/consumer_timeout");

    Lab.partition(Pods.host(victim));

    vhost.awaitCopiesOn(cluster.podNamesExcept(pod), Wait.RECOVERY);
    workload.traffic().awaitFlowing();
    cluster
        .resource()
        .await(
            "names " + pod,
            Wait.REACTION,
            status -> {
              assertThat(status.is("Ready")).as("Ready").isFalse();
              assertThat(status.message()).contains(pod);
            });
    cluster.changeConfig();
    cluster
        .resource()
        .await(
            "has seen the change",
            Wait.REACTION,
            status -> assertThat(status.is("Ready")).as("Ready").isFalse());
    cluster.pods().assertUntouchedSince(pods);
    // Taking the change back saves the roll that healing would begin.
    cluster
        .resource()
        .edit("config: {consumer_timeout: " + (setting.isMissingNode() ? "null" : setting) + "}");

    var clock = new Stopwatch();
    Lab.restoreAll();

    vhost.awaitWhole();
    Steps.figure("time until whole after healing", clock);
    workload.verify();
    assertThat(pauses(cluster, pod)).as("times that %s logged a pause", pod).isGreaterThan(pauses);
  }

  @Test
  @Tag("minority")
  @Tag(Selection.LONG)
  void aNodeInTheMinorityGetsNoClientsAndIsNotKilled(Bench bench) {
    Lab.required("to cut hosts off");
    Cluster cluster = bench.cluster();
    Pod lonely = new Placement(cluster).aloneAndAwayFromOperator();
    String pod = Pods.name(lonely);
    Workload workload = Workload.start(bench.vhost());

    // Cutting off the others leaves the minority where it can be watched.
    Kube.hosts().stream().filter(host -> !host.equals(Pods.host(lonely))).forEach(Lab::partition);

    Wait.until(
        pod + " leaves the Service",
        Wait.RECOVERY,
        () -> assertThat(cluster.pods().serving()).doesNotContain(pod));
    Wait.throughout(
        pod + " stays unready but alive",
        ofSeconds(40),
        () -> {
          Pod now = cluster.pods().get(pod);
          assertThat(Pods.serves(now)).as("ready").isFalse();
          assertThat(container(now)).isEqualTo(container(lonely));
        });
    Lab.restoreAll();
    workload.verify();
  }

  private enum Break {
    SILENT,
    RESET_AND_SILENT,
    RESET
  }

  /** Each round breaks a link in the next way. Option: {@code --rounds} (3). */
  @Test
  @Tag("partial-partition")
  @Tag(Selection.LONG)
  void twoNodesThatReachOnlyTheThirdLoseNothing(Bench bench) {
    Lab.required("to cut a link");
    Cluster cluster = bench.useUpCluster();
    Vhost vhost = bench.vhost();
    new Placement(cluster).spread();
    List<String> pods = cluster.podNames();
    Workload workload = Workload.start(vhost);
    // Each node has clients of its own, so that a side which wrongly carries on confirms messages.
    List<Traffic> clients =
        pods.stream()
            .map(
                pod ->
                    vhost.startTraffic(
                        cluster.amqp(vhost.name(), pod),
                        vhost.declare("two.through", 3).want(Wanted.synced(2)),
                        vhost.declare("all.through", 3).want(Wanted.everywhere())))
            .toList();

    for (int round = 0; round < Options.number("rounds", 3); round++) {
      vhost.awaitWhole();
      int first = round + round / 3;
      breakLink(vhost, pods.get(first % 3), pods.get((first + 1) % 3), Break.values()[round % 3]);
    }

    workload.verify();
    clients.forEach(Traffic::finish);
  }

  @Test
  @Tag("blips")
  @Tag(Selection.LONG)
  void aShortOutageStopsNoNode(Bench bench) {
    Lab.required("to cut a host off");
    Cluster cluster = bench.ownCluster().create("").awaitWhole();
    Workload workload = Workload.start(bench.vhost());

    // After 7 s TCP tries again at 13 s, which is between our verdict on a link and RabbitMQ's.
    for (String pod : cluster.podNames()) {
      Lab.partition(Pods.host(cluster.pods().get(pod)));
      Wait.sleep(ofSeconds(7));
      Lab.restoreAll();
      workload.traffic().awaitFlowing();
      Wait.sleep(Wait.ONE_POLL);
    }

    workload.verify();
    cluster.pods().assertNoCrash();
  }

  @Test
  @Tag("dead-host")
  @Tag(Selection.LONG)
  void survivorsOfADeadHostGetItsCopiesAndStatusSaysHowToReleaseThePod(Bench bench) {
    Lab.required("to cut the power");
    Cluster cluster =
        bench
            .ownCluster()
            .create(
                """
        pod: {tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists,
                             effect: NoExecute, tolerationSeconds: 5}]}""")
            .awaitWhole();
    Vhost vhost = bench.vhost();
    Pod victim = new Placement(cluster).aloneAndAwayFromOperator();
    String pod = Pods.name(victim);
    Workload workload = Workload.start(vhost);

    Lab.powerOff(List.of(Pods.host(victim)));

    vhost.awaitCopiesOn(cluster.podNamesExcept(pod), Wait.RECOVERY);
    assertThat(cluster.resource().awaitStalled("NodeUnreachable", Wait.RECOVERY).message())
        .contains(pod, "kubectl");
    cluster.pods().forceDelete(pod);
    workload.verify();
  }

  @Test
  @Tag("saturated")
  @Tag(Selection.LONG)
  void nodesThatAreShortOfCpuAreNotTakenForDead(Bench bench) {
    Cluster cluster = bench.ownCluster().create("").awaitWhole();
    Workload workload = Workload.start(bench.vhost());
    Pods pods = cluster.pods();

    // In the brokers' own containers, where no CPU share protects them. Three times net_ticktime.
    String burn = "for i in $(seq 16); do timeout 60 sh -c 'while :; do :; done' & done; wait";
    cluster.podNames().stream()
        .map(pod -> Background.once(() -> pods.exec(pod, "sh", "-c", burn).succeeded()))
        .toList()
        .forEach(CompletableFuture::join);

    workload.verify();
    pods.assertNoCrash();
    for (String pod : cluster.podNames()) {
      assertThat(pods.logs(pod).lines()).as("%s's log", pod).noneMatch(LOST_PEER.asPredicate());
    }
  }

  private static void breakLink(Vhost vhost, String one, String other, Break how) {
    Pods pods = vhost.cluster().pods();
    if (how != Break.RESET) {
      Lab.sever(Pods.host(pods.get(one)), Pods.host(pods.get(other)));
    }
    if (how != Break.SILENT) {
      // Detached, because the node may be gone before it could answer.
      new Rabbitmqctl(pods, one)
          .eval("spawn(fun() -> timer:sleep(500), disconnect_node('rabbit@" + other + "') end).");
    }
    var clock = new Stopwatch();
    Wait.until("an end is out", Wait.RECOVERY, () -> assertThat(pods.serving()).hasSizeLessThan(3));
    if (how == Break.SILENT) {
      vhost.awaitCopiesOn(pods.serving(), Wait.RECOVERY);
      Steps.figure("time until two nodes had every queue", clock);
    }
    if (how != Break.RESET) {
      Wait.sleep(Wait.ONE_POLL);
      Status during = vhost.cluster().resource().status();
      Steps.log("status says: " + during.message());
      assertThat(during.is("Ready")).as("Ready while the link is cut").isFalse();
      Lab.restoreAll();
    }
    vhost.awaitWhole();
    // Fresh pods, because the kubelet delays each further restart of a container.
    pods.list().stream()
        .filter(pod -> pod.getStatus().getContainerStatuses().get(0).getRestartCount() > 0)
        .forEach(pod -> pods.delete(Pods.name(pod)));
  }

  private static long pauses(Cluster cluster, String pod) {
    return cluster
        .pods()
        .logs(pod)
        .lines()
        .filter(line -> line.contains("Cluster minority/secondary status detected"))
        .count();
  }

  private static String container(Pod pod) {
    return pod.getStatus().getContainerStatuses().get(0).getContainerID();
  }
}
