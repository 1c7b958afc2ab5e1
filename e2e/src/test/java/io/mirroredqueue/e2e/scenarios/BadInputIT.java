package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Mirror;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("bad-input")
@Order(3)
class BadInputIT {
  @Test
  @Tag("schema")
  void theApiServerRefusesWhatTheSchemaCanCatch() {
    // Dry runs store nothing, so any namespace will do.
    var namespace = new Namespace("default");
    Resource policy = Resource.policy(namespace, "dry-run");
    String base = "clusterRef: {name: orders}, pattern: '.*', ";
    policy.dryRun(Json.fields(base + "mode: exactly, count: 2")).succeeded();
    assertRefused(policy, base + "mode: exactly", "count");
    assertRefused(policy, base + "mode: exactly, count: 0", "count");
    assertRefused(policy, base + "mode: exactly, count: '2'", "count");
    assertRefused(policy, base + "mode: all, count: 2", "count");
    assertRefused(policy, base + "mode: nodes", "nodes");
    assertRefused(policy, base + "mode: ALL", "mode");
    assertRefused(policy, base + "mode: all, definition: {ha-sync-mode: manual}", "definition");

    Resource cluster = Resource.cluster(namespace, "dry-run");
    Resource.cluster(namespace, "a".repeat(52)).dryRun(Json.fields("")).succeeded();
    assertRefused(Resource.cluster(namespace, "a".repeat(53)), "", "52");
    assertRefused(Resource.cluster(namespace, "orders-1"), "", "name");
    assertRefused(cluster, "replicas: -1", "replicas");
    assertRefused(cluster, "config: {heartbeat: \"30\\nchannel_max = 1\"}", "config");
  }

  @Test
  @Tag("owned-config")
  void aSettingThatTheOperatorOwnsIsRefusedByName(Bench bench) {
    Cluster cluster = bench.cluster();
    var pods = cluster.pods().uids();

    cluster.resource().edit("config: {cluster_partition_handling: ignore}");

    assertThat(cluster.resource().awaitStalled("InvalidSpec", Wait.REACTION).message())
        .contains("cluster_partition_handling");
    cluster.resource().edit("config: {cluster_partition_handling: null}");
    cluster.resource().awaitReady();
    assertThat(cluster.pods().uids()).isEqualTo(pods);
  }

  @Test
  @Tag("rejected")
  void aPolicyThatCannotWorkLeavesTheLastGoodOneInForce(Bench bench) {
    Vhost vhost = bench.vhost();
    Resource policy = vhost.policy("good", "pattern: '.*', mode: all");
    policy.awaitReady();
    JsonNode good = vhost.brokerPolicy("good");
    vhost.declare("q", 3).want(Wanted.everywhere().under("good"));

    policy.edit("pattern: '('");
    assertThat(policy.awaitStalled("Rejected", Wait.REACTION).message()).contains("pattern");
    policy.edit("pattern: '.*', definition: {no-such-key: 1}");
    assertThat(policy.awaitStalled("Rejected", Wait.REACTION).message()).contains("no-such-key");
    int events = policy.events().size();
    Wait.throughout(
        "the refusal causes no storm of events",
        Wait.ONE_POLL,
        () -> assertThat(policy.events()).hasSizeLessThanOrEqualTo(events + 1));
    policy.edit("definition: null, mode: nodes, nodes: [orders-0, billing-7]");
    assertThat(policy.awaitStalled("UnknownNode", Wait.REACTION).message()).contains("billing-7");

    assertThat(vhost.brokerPolicy("good")).isEqualTo(good);
    vhost.awaitCopies();
    policy.edit("mode: all, nodes: null");
    policy.awaitReady();
  }

  @Test
  @Tag("odd-names")
  void namesMayHoldSlashesSpacesPercentSignsAndAccents(Bench bench) {
    Vhost vhost = bench.vhost("a/b 100%2F é+");
    String name = "ha/ü 50%+";
    Resource policy =
        vhost.policy("odd", "name: '" + name + "', pattern: '^größe/', mode: all, syncMode: paced");
    policy.awaitReady();
    Queues queues =
        vhost.declare("größe/x 5%2F+\"q\"", 3).fill(20).want(Wanted.everywhere().under(name));
    vhost.awaitCopies();

    // Repair and sync are where the names travel furthest.
    new Mirror(vhost, queues.first()).stop();
    vhost.awaitCopies();

    policy.delete();
    vhost.awaitCleared(name);
    vhost.backlog().verify();
  }

  private static void assertRefused(Resource resource, String spec, String naming) {
    Command result = resource.dryRun(Json.fields(spec));
    assertThat(result.exitCode()).as("kubectl's exit code for %s {%s}", resource, spec).isNotZero();
    assertThat(result.errors()).contains("is invalid", naming);
    Steps.log("refused: " + result.errors().strip());
  }
}
