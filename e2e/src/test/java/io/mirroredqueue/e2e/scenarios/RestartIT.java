package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Turnover;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import io.mirroredqueue.e2e.traffic.Stall;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("restarts")
@Order(8)
class RestartIT {
  @Test
  @Tag("roll")
  void aRollTakesOnePodAtATimeAndStartsTheSyncsItNeeds(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Workload.behindOn("orders-2", vhost);
    vhost.declareOn("orders-1", "unmirrored", 1).fill(50);
    vhost.declareQuorum("quorum").fill(50);
    Workload workload = Workload.start(vhost);
    var turnover = new Turnover(cluster);

    int timeout = cluster.changeConfig();

    turnover.awaitAllReplaced();
    workload.verify().stall().assertBrief();
    assertThat(turnover.warnings())
        .as("warnings during the roll")
        .anyMatch(warning -> warning.contains("offline"));
    assertThat(onEveryNode(cluster, "application:get_env(rabbit, consumer_timeout)"))
        .isEqualTo("[{ok," + timeout + "}]");
  }

  @Test
  @Tag("no-restart")
  void aChangeThatNeedsNoRestartCausesNone(Bench bench) {
    Cluster cluster = bench.cluster();
    var pods = cluster.pods().uids();

    cluster.resource().edit("service: {annotations: {team: checkout}}, sync: {maxConcurrent: 3}");

    Wait.until(
        "the Service is annotated",
        Wait.REACTION,
        () ->
            assertThat(
                    cluster
                        .namespace()
                        .get("service/orders")
                        .at("/metadata/annotations/team")
                        .asText())
                .isEqualTo("checkout"));
    cluster.pods().assertUntouchedSince(pods);
    cluster.resource().awaitReady();
  }

  @Test
  @Tag("boot-failure")
  @Tag(Selection.LONG)
  void aSettingThatCannotBootStopsTheRollAfterOnePod(Bench bench) {
    breakAndRevert(
        bench,
        "config: {no_such_setting: 1}",
        "no_such_setting",
        "config: {no_such_setting: null}");
  }

  @Test
  @Tag("bad-image")
  @Tag(Selection.LONG)
  void anImageThatCannotBePulledStopsTheRollAfterOnePod(Bench bench) {
    breakAndRevert(bench, "image: 'localhost/absent:0'", "image", "image: null");
  }

  @Test
  @Tag("restarted-at")
  @Tag(Selection.LONG)
  void onlyALaterRestartedAtStartsARoll(Bench bench) {
    Cluster cluster = bench.cluster();
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    rollUnderTraffic(bench, "restartedAt: '" + now + "'").assertBrief();
    var pods = cluster.pods().uids();

    cluster.resource().edit("restartedAt: '" + now.minusSeconds(3600) + "'");
    cluster.pods().assertUntouchedSince(pods);
    cluster.resource().edit("restartedAt: null");
    cluster.pods().assertUntouchedSince(pods);
  }

  @Test
  @Tag("resources")
  @Tag(Selection.LONG)
  void theMemoryAlarmFollowsTheLimit(Bench bench) {
    Cluster cluster = bench.useUpCluster();
    long before = memoryAlarm(cluster);
    assertThat(before).as("the alarm under the default limit").isLessThan(1L << 30);

    rollUnderTraffic(
            bench, "resources: {requests: {cpu: 250m, memory: 768Mi}, limits: {memory: 768Mi}}")
        .assertBrief();

    assertThat(memoryAlarm(cluster)).isLessThan(before).isLessThan(768L << 20);
  }

  @Test
  @Tag("plugins")
  @Tag(Selection.LONG)
  void aProtocolPluginIsStartedAndGetsItsPort(Bench bench) {
    Cluster cluster = bench.useUpCluster();

    rollUnderTraffic(
            bench,
            "plugins: [rabbitmq_stomp], config: {cluster_name: 'Größe #1 $$', stomp.hide_server_info: true}")
        .assertBrief();

    assertThat(cluster.api().get("cluster-name").path("name").asText()).isEqualTo("Größe #1 $$");

    assertThat(onEveryNode(cluster, "is_pid(whereis(rabbit_stomp_sup))")).isEqualTo("[true]");
    assertThat(cluster.namespace().get("service/orders").at("/spec/ports").findValuesAsText("port"))
        .contains("61613");
  }

  @Test
  @Tag("two-replicas")
  @Tag(Selection.LONG)
  void twoReplicasRollAndStatusCallsItAnOutage(Bench bench) {
    Cluster cluster = bench.ownCluster().create("replicas: 2").awaitWhole();
    Workload workload = Workload.start(bench.vhost());
    var turnover = new Turnover(cluster);

    cluster.changeConfig();

    turnover.awaitAllReplaced();
    workload.verify();
    assertThat(turnover.warnings()).anyMatch(warning -> warning.contains("outage"));
  }

  private static Stall rollUnderTraffic(Bench bench, String change) {
    Workload workload = Workload.start(bench.vhost());
    var turnover = new Turnover(bench.cluster());
    bench.cluster().resource().edit(change);
    turnover.awaitAllReplaced();
    return workload.verify().stall();
  }

  private static void breakAndRevert(Bench bench, String change, String cause, String revert) {
    Cluster cluster = bench.cluster();
    Workload workload = Workload.start(bench.vhost());
    var turnover = new Turnover(cluster);

    cluster.resource().edit(change);

    Status stalled = cluster.resource().awaitStalled("BootFailed", Wait.RECOVERY);
    List<String> broken = turnover.replaced();
    assertThat(broken).as("restarted pods").hasSize(1);
    assertThat(stalled.message()).contains(broken.get(0)).containsIgnoringCase(cause);
    Wait.throughout(
        "the roll goes no further",
        Wait.ONE_POLL,
        () -> assertThat(turnover.replaced()).isEqualTo(broken));

    cluster.resource().edit(revert);

    workload.verify();
    assertThat(turnover.replaced()).as("restarted pods").isEqualTo(broken);
  }

  private static long memoryAlarm(Cluster cluster) {
    return Long.parseLong(cluster.ctl().eval("vm_memory_monitor:get_memory_limit()."));
  }

  /** Returns the distinct answers of all nodes to one call. */
  private static String onEveryNode(Cluster cluster, String call) {
    return cluster
        .ctl()
        .eval(
            "lists:usort([erpc:call(N, fun() -> "
                + call
                + " end) || N <- rabbit_nodes:list_members()]).");
  }
}
