package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Plugin;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Order(7)
class PluginIT {
  private static final int NEEDS_ATTENTION = 3;

  @Test
  @Tag("plugin")
  void queuesAtRiskAreShownAndSynchronisedOnRequest(Bench bench) {
    Vhost vhost = bench.vhost();
    var mq = new Plugin(vhost.cluster().namespace());
    Queues behind = Workload.behindOn("orders-2", vhost);

    assertThat(mq.run("status", Cluster.NAME).output())
        .containsPattern("orders-0 +Running .* yes")
        .containsPattern(
            "orders-2 +Running .* no +it holds the only synchronised copy of " + behind.first());
    Wait.until(
        "the queues at risk show their depth",
        Wait.REACTION,
        () -> {
          Command atRisk = mq.run("queues", Cluster.NAME, "--at-risk", "--vhost", vhost.name());
          assertThat(atRisk.exitCode()).isEqualTo(NEEDS_ATTENTION);
          for (String queue : behind.names()) {
            assertThat(atRisk.output())
                .containsPattern(
                    queue
                        + " +classic +manual +orders-2 +orders-[01] +- +"
                        + Workload.DEPTH
                        + " +unsynchronised");
          }
        });

    assertThat(mq.run("sync", Cluster.NAME, "--vhost", vhost.name(), "--timeout=1m").succeeded())
        .contains("2 of 2");

    behind.want(Wanted.synced(2));
    vhost.awaitCopies();
    vhost.backlog().verify();
    assertThat(
            Json.parse(
                mq.run("queues", Cluster.NAME, "--at-risk", "--vhost", vhost.name(), "-o", "json")
                    .succeeded()))
        .isEmpty();
    vhost.cluster().resource().awaitReady();
    Wait.until(
        "every node may stop",
        Wait.REACTION,
        () ->
            assertThat(
                    Json.parse(mq.run("status", Cluster.NAME, "-o", "json").succeeded())
                        .findValuesAsText("mayStop"))
                .containsExactly("true", "true", "true"));
  }

  @Test
  @Tag("plugin")
  void anExportHoldsTheUsersDefinitionsAndNoneOfTheOperators(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    vhost.policy("exported", "pattern: '^exported', mode: all").awaitReady();
    String queue = vhost.declare("exported", 1).first();

    // Not through Plugin, which would put password hashes in the log.
    JsonNode export =
        Json.parse(Kube.kubectl("mq", "export", Cluster.NAME, "-n", cluster.namespace().name()));

    assertThat(export.path("queues").findValuesAsText("name")).contains(queue);
    assertThat(export.path("policies").findValuesAsText("name")).contains("exported");
    assertThat(export.path("users").findValuesAsText("name"))
        .contains(cluster.login().username())
        .doesNotContain("mirroredqueue-operator");
    assertThat(export.path("permissions").findValuesAsText("user"))
        .doesNotContain("mirroredqueue-operator");
    assertThat(export.path("global_parameters").findValuesAsText("name"))
        .noneMatch(name -> name.startsWith("mirroredqueue.io/"));
  }

  @Test
  @Tag("plugin-restart")
  @Tag(Selection.LONG)
  void restartReturnsOnceEveryPodIsReplaced(Bench bench) {
    Cluster cluster = bench.cluster();
    Workload workload = Workload.start(bench.vhost());
    Map<String, String> before = cluster.pods().uids();

    Command restart = new Plugin(cluster.namespace()).run("restart", Cluster.NAME, "--timeout=4m");

    assertThat(restart.succeeded()).contains("Restarted");
    assertThat(restart.errors()).contains("[1/3]", "[2/3]");
    assertThat(cluster.pods().uids().values())
        .hasSize(3)
        .doesNotContainAnyElementsOf(before.values());
    workload.verify();
  }

  @Test
  @Tag("plugin-approve")
  @Tag(Selection.LONG)
  void approveNamesMoreQueuesThanStatusCanAndAsksFirst(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    var mq = new Plugin(cluster.namespace());
    List<String> lonely = vhost.declareOn("orders-1", "lonely", 55).fill(1).names();
    cluster
        .resource()
        .await(
            "has seen the queues",
            Wait.REACTION,
            status -> assertThat(status.count("unmirrored")).isEqualTo(lonely.size()));
    cluster.pods().loseVolume("orders-1");
    Status stalled = cluster.resource().awaitStalled("VolumeLost", Wait.RECOVERY);
    assertThat(stalled.at("incident/queues")).hasSizeLessThan(lonely.size());

    Command status = mq.run("status", Cluster.NAME);
    assertThat(status.exitCode()).isEqualTo(NEEDS_ATTENTION);
    assertThat(status.output()).contains("kubectl mq approve");
    Command declined = mq.answering("no\n", "approve", Cluster.NAME);
    assertThat(declined.exitCode()).isEqualTo(1);
    assertThat(declined.errors()).contains("erased").contains(lonely);
    assertThat(
            cluster
                .resource()
                .get()
                .at("/metadata/annotations")
                .path("mirroredqueue.io/approve")
                .asText())
        .isNotEqualTo(stalled.at("incident/id").asText());

    mq.answering(Cluster.NAME + "\n", "approve", Cluster.NAME).succeeded();

    vhost.awaitWhole();
    cluster
        .amqp(vhost.name())
        .with(channel -> assertThat(channel.messageCount(lonely.get(0))).isZero());
  }
}
