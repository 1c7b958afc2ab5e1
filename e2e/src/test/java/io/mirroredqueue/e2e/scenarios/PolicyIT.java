package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("policies")
@Order(4)
class PolicyIT {
  @Test
  @Tag("samples")
  void theSamplesPutMirrorsWhereTheySay(Bench bench) {
    Vhost vhost = bench.vhost("/");
    Vhost other = bench.vhost();
    Queues plain = vhost.declare("plain", 3);
    Queues critical = vhost.declare("critical", 3);

    Wanted all = Wanted.everywhere().under(brokerName(applySample(bench, "ha-all")));
    plain.want(all);
    critical.want(all);
    other.declare("elsewhere", 3).want(all);
    vhost.awaitCopies();
    other.awaitCopies();

    Wanted two = Wanted.synced(2).under(brokerName(applySample(bench, "ha-two")));
    plain.want(two).fill(50);
    critical.want(two).fill(50);
    vhost.awaitCopies();

    JsonNode nodes = applySample(bench, "ha-nodes");
    List<String> named =
        Json.strings(nodes.at("/spec/nodes")).stream()
            .map(node -> node.replace("rabbit@", ""))
            .toList();
    assertThat(named).hasSize(2);
    critical.want(Wanted.on(named).under(brokerName(nodes)));
    vhost.awaitCopies();
    vhost.backlog().verify();
  }

  @Test
  @Tag("sync-modes")
  void onlyAManualMirrorStaysBehind(Bench bench) {
    Vhost vhost = bench.vhost();
    vhost.declare("manual", 3).fill(100).want(Wanted.unsynced(2));
    vhost.declare("automatic", 3).fill(100).want(Wanted.synced(2));
    vhost.declare("paced", 6).fill(100).want(Wanted.synced(2));

    List<Resource> policies =
        Stream.of("manual", "automatic", "paced")
            .map(
                mode ->
                    vhost.policy(
                        mode,
                        "pattern: '^%s', mode: exactly, count: 2, syncMode: %s"
                            .formatted(mode, mode)))
            .toList();

    vhost.awaitCopies();
    policies.forEach(Resource::awaitReady);
    assertThat(vhost.brokerPolicy("paced").at("/definition/ha-sync-mode").asText())
        .isEqualTo("manual");
    Wait.throughout("the manual mirrors stay behind", Wait.ONE_POLL, vhost::assertCopies);
    vhost.backlog().verify();
  }

  @Test
  @Tag("policy-edits")
  void editsApplyWithoutARestart(Bench bench) {
    Vhost vhost = bench.vhost();
    var pods = vhost.cluster().pods().uids();
    Queues queues = vhost.declare("q", 3).fill(50);
    Resource policy = vhost.policy("edited", "pattern: '.*', mode: all");
    policy.awaitReady();
    assertThat(vhost.brokerPolicy("edited").path("definition"))
        .isEqualTo(
            Json.fields(
                "ha-mode: all, ha-sync-mode: automatic, ha-promote-on-failure: when-synced, ha-promote-on-shutdown: when-synced"));

    policy.edit(
        "mode: exactly, count: 2, syncBatchSize: 100, promoteOnFailure: always, promoteOnShutdown: always, definition: {max-length: 5000}");

    policy.awaitReady();
    assertThat(vhost.brokerPolicy("edited").path("definition"))
        .isEqualTo(
            Json.fields(
                """
        ha-mode: exactly, ha-params: 2, ha-sync-mode: automatic, ha-sync-batch-size: 100,
        ha-promote-on-failure: always, ha-promote-on-shutdown: always, max-length: 5000
        """));
    queues.want(Wanted.synced(2));
    vhost.awaitCopies();

    policy.delete();

    vhost.awaitCleared("edited");
    queues.want(Wanted.unmirrored());
    vhost.awaitCopies();
    vhost.backlog().verify();
    assertThat(vhost.cluster().pods().uids()).isEqualTo(pods);
  }

  @Test
  @Tag("rename")
  void renamingThePolicyOrTheResourceDropsNoMirror(Bench bench) {
    Vhost vhost = bench.vhost();
    Resource old = vhost.policy("old", "name: First, pattern: '.*', mode: all");
    Queues queues = vhost.declare("q", 3).fill(50).want(Wanted.everywhere().under("First"));
    vhost.awaitCopies();
    Set<String> processes = vhost.cluster().ctl().processes(vhost.name());
    assertThat(processes).hasSize(9);

    old.edit("name: Second");
    Wait.until(
        "the old name is cleared",
        Wait.REACTION,
        () -> assertThat(vhost.brokerPolicy("First").isMissingNode()).isTrue());
    Resource successor = vhost.policy("successor", "name: Second, pattern: '.*', mode: all");
    assertThat(successor.awaitStalled("NameConflict", Wait.REACTION).message()).contains("old");
    old.delete();
    successor.awaitReady();

    queues.want(Wanted.everywhere().under("Second"));
    vhost.awaitCopies();
    assertThat(vhost.cluster().ctl().processes(vhost.name()))
        .as("the processes of leaders and mirrors")
        .isEqualTo(processes);
  }

  @Test
  @Tag("narrowing")
  void fewerOrOtherNodesKeepTheOnlySynchronisedCopy(Bench bench) {
    Vhost vhost = bench.vhost();
    Queues queues =
        vhost.declareOn("orders-0", "q", 3).fill(Workload.DEPTH).want(Wanted.unsynced(3));
    Resource policy =
        vhost.policy("narrow", "pattern: '^q', mode: exactly, count: 3, syncMode: manual");
    vhost.awaitCopies();
    vhost.policy("live", "pattern: '^live', mode: all").awaitReady();
    Traffic traffic = vhost.startTraffic(vhost.declare("live", 3).want(Wanted.everywhere()));

    policy.edit("count: 2");
    queues.want(Wanted.unsynced(2));
    vhost.awaitCopies();
    policy.edit("mode: nodes, count: null, nodes: [orders-1, orders-2]");
    queues.want(
        new Wanted(
            "copies on both new nodes",
            (queue, pods) -> queue.holders().containsAll(List.of("orders-1", "orders-2"))));
    vhost.awaitCopies();
    vhost.backlog().verify();
    policy.edit("nodes: [rabbit@orders-2], syncMode: automatic");
    queues.want(Wanted.on(List.of("orders-2")));
    vhost.awaitCopies();

    traffic.finish();
    vhost.backlog().verify();
  }

  @Test
  @Tag("late-vhost")
  void aPolicyWaitsForItsVhostAndAStarCoversNewOnes(Bench bench) {
    Cluster cluster = bench.cluster();
    Resource named =
        cluster.policy(
            "named", Json.fields("vhosts: [late], pattern: '^two', mode: exactly, count: 2"));
    cluster.policy("star", Json.fields("vhosts: ['*'], pattern: '^all', mode: all")).awaitReady();
    assertThat(named.awaitReason("WaitingForVhost", Wait.REACTION).message()).contains("late");

    Vhost vhost = bench.vhost("late");

    vhost.declare("two", 3).want(Wanted.synced(2).under("named"));
    vhost.declare("all", 3).want(Wanted.everywhere().under("star"));
    vhost.awaitCopies();
    named.awaitReady();
  }

  private static JsonNode applySample(Bench bench, String name) {
    Namespace namespace = bench.cluster().namespace();
    namespace.kubectl("apply", "-f", "../samples/" + name + ".yaml");
    return Resource.policy(namespace, name).awaitReady().resource();
  }

  private static String brokerName(JsonNode policy) {
    return policy.at("/spec/name").asText(policy.at("/metadata/name").asText());
  }
}
