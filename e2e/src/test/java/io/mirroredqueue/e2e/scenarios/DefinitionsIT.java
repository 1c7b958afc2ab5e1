package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.broker.Login;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("inputs")
@Order(6)
class DefinitionsIT {
  private static final String VHOST = "definitions";

  /** A real export of this broker, made to look like another's. */
  @Test
  @Tag("definitions")
  void anExportIsImportedWithoutUndoingLaterChanges(Bench bench) {
    Cluster cluster = bench.cluster();
    Management api = cluster.api();
    Vhost vhost = bench.vhost(VHOST);
    var app = new Login("app", "exported");
    api.put("users/app", "password: exported, tags: ''");
    api.put("users/guest", "password: guest, tags: administrator");
    List.of("app", "guest")
        .forEach(
            user ->
                api.put(
                    "permissions/" + VHOST + "/" + user,
                    "configure: '.*', write: '.*', read: '.*'"));
    vhost.setPolicyByHand(
        "ha", "pattern: '.*', definition: {ha-mode: all, ha-sync-mode: automatic}");
    Queues queues = vhost.declare("imported", 3).want(Wanted.everywhere().under("ha"));
    var export = (ObjectNode) api.get("definitions");
    export
        .withArray("permissions")
        .add(Json.fields("user: departed, vhost: definitions, configure: '', write: '', read: ''"));
    export
        .putArray("global_parameters")
        .add(Json.fields("name: internal_cluster_id, value: old-id"))
        .add(Json.fields("name: cluster_name, value: old-name"));
    vhost.delete();
    List.of("app", "guest").forEach(user -> api.delete("users/" + user));
    bench.afterwards(
        () -> {
          cluster.resource().edit("definitions: null");
          api.delete("users/app");
        });

    cluster
        .resource()
        .edit(
            "definitions: [{secretKeyRef: {name: export, key: definitions.json}}, {configMapKeyRef: {name: more, key: more.json}}]");
    cluster.resource().awaitReason("WaitingForInput", Wait.REACTION);
    cluster
        .namespace()
        .apply(
            Json.fields("apiVersion: v1, kind: Secret, metadata: {name: export}")
                .set(
                    "stringData",
                    Json.of(
                        Map.of(
                            "definitions.json",
                            "\uFEFF" + export.toPrettyString().replace("\n", "\r\n")))));
    storeMore(cluster, "{\n\"queues\": [,]}");
    assertThat(cluster.resource().awaitStalled("InvalidInput", Wait.REACTION).message())
        .contains("more.json", "line 2");
    storeMore(
        cluster,
        Json.fields(
                "policies: [{vhost: definitions, name: bad, pattern: '(', priority: 0, definition: {max-length: 1}}]")
            .toString());
    cluster
        .resource()
        .await(
            "says what RabbitMQ refuses",
            Wait.REACTION,
            status -> assertThat(status.message()).contains("refuses", "regular expression"));
    storeMore(cluster, "{\"queues\": []}");

    Status status = cluster.resource().awaitReady();
    vhost.awaitCopies();
    cluster.assertAccepts(app, VHOST);
    assertThat(String.join("\n", status.warnings()))
        .contains("user guest", "permissions of departed", "internal_cluster_id", "cluster_name");
    assertThat(api.get("users").findValuesAsText("name")).doesNotContain("guest");
    assertThat(api.get("global-parameters").toString()).doesNotContain("old-id", "old-name");

    api.put("users/app", "password: rotated, tags: ''");
    vhost.policy("ha", "pattern: '.*', mode: exactly, count: 2").awaitReady();
    storeMore(
        cluster,
        Json.fields(
                "exchanges: [{vhost: definitions, name: added, type: topic, durable: true, auto_delete: false, arguments: {}}]")
            .toString());
    Wait.until(
        "the change is imported",
        Wait.REACTION,
        () -> assertThat(api.get("exchanges/definitions/added").isMissingNode()).isFalse());

    assertThat(String.join("\n", cluster.resource().awaitReady().warnings()))
        .contains("HaPolicy ha wins");
    assertThat(vhost.brokerPolicy("ha").at("/definition/ha-mode").asText()).isEqualTo("exactly");
    queues.want(Wanted.synced(2));
    vhost.awaitCopies();
    cluster.assertAccepts(new Login("app", "rotated"), VHOST);
  }

  private static void storeMore(Cluster cluster, String json) {
    cluster
        .namespace()
        .apply(
            Json.fields("apiVersion: v1, kind: ConfigMap, metadata: {name: more}")
                .set("data", Json.of(Map.of("more.json", json))));
  }
}
