package io.mirroredqueue.e2e.scenarios;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Placement;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Background;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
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
