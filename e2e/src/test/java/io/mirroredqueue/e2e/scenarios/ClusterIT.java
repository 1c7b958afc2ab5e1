package io.mirroredqueue.e2e.scenarios;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.broker.Rabbitmqctl;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.AuditLog;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("cluster")
@Order(2)
class ClusterIT {
  private static final String BUDGET = "pdb/orders";

  @Test
  @Tag("defaults")
  void anEmptySpecGivesALockedDownCluster(Bench bench) {
    Cluster cluster = bench.cluster();

    assertThat(cluster.defaultUser().keySet())
        .contains("username", "password", "host", "port", "uri");
    assertThat(cluster.api().get("users").findValuesAsText("name"))
        .as("broker users: the default one and the operator's")
        .contains(cluster.login().username())
        .doesNotContain("guest")
        .hasSize(2);
    assertThat(cluster.ctl().eval("application:get_env(rabbit, cluster_partition_handling)."))
        .contains("pause_minority");
    assertThat(cluster.pods().exec("orders-0", "cat", "/proc/mounts").succeeded())
        .as("mounts")
        .containsPattern("(?m)^\\S+ / \\S+ ro[, ]");
    assertThat(cluster.namespace().get("service/orders").at("/spec/ports").findValuesAsText("port"))
        .contains("5672", "15672", "15692");
    assertThat(cluster.namespace().kubectl("get", "mqc", "orders"))
        .containsSubsequence(
            "READY", "NODES", "SYNCED", "UNMIRRORED", "STATUS", "VERSION", "True", "3/3", "3.13.7");
  }

  @Test
  @Tag("child-drift")
  void editedAndDeletedChildrenArePutBack(Bench bench) {
    Cluster cluster = bench.cluster();
    Namespace namespace = cluster.namespace();
    var pods = cluster.pods().uids();
    List<String> edited = List.of("service/orders", "statefulset/orders");
    List<String> deleted = List.of(BUDGET, "networkpolicy/orders");
    Supplier<List<JsonNode>> specs =
        () ->
            Stream.concat(edited.stream(), deleted.stream())
                .map(child -> namespace.get(child).path("spec"))
                .toList();
    List<JsonNode> before = specs.get();

    namespace.patch("service/orders", "spec: {selector: {mirroredqueue.io/cluster: other}}");
    namespace.patch(
        "statefulset/orders", "spec: {template: {spec: {terminationGracePeriodSeconds: 1}}}");
    deleted.forEach(child -> namespace.kubectl("delete", child, "--wait=false"));

    Wait.until(
        "the children are as before",
        Wait.REACTION,
        () -> assertThat(specs.get()).isEqualTo(before));
    cluster.pods().assertUntouchedSince(pods);
  }

  @Test
  @Tag("foreign-object")
  void anObjectOfTheSameNameIsNeverTouched(Bench bench) {
    Namespace namespace = bench.cluster().namespace();
    Resource billing = Resource.cluster(namespace, "billing");
    bench.afterwards(() -> namespace.kubectl("delete", "service/billing", "--ignore-not-found"));
    bench.afterwards(billing::delete);
    namespace.kubectl("create", "service", "clusterip", "billing", "--tcp=80");
    JsonNode before = namespace.get("service/billing");

    billing.apply(Json.fields("replicas: 1"));

    assertThat(billing.awaitStalled("ForeignObject", Wait.REACTION).message())
        .containsIgnoringCase("service")
        .contains("billing");
    billing.delete();
    Wait.throughout(
        "the Service is unchanged",
        ofSeconds(2),
        () -> assertThat(namespace.get("service/billing")).isEqualTo(before));
  }

  @Test
  @Tag("paused")
  void aPausedClusterIsObservedButNotChanged(Bench bench) {
    Vhost vhost = bench.vhost();
    Resource cluster = vhost.cluster().resource();
    Namespace namespace = cluster.namespace();
    bench.afterwards(() -> cluster.edit("paused: false"));
    cluster.edit("paused: true");
    cluster.awaitReason("Paused", Wait.REACTION);

    namespace.kubectl("delete", BUDGET);
    vhost.declare("plain", 2);

    Wait.throughout(
        "the budget stays deleted",
        Wait.ONE_POLL,
        () -> assertThat(namespace.kubectl("get", BUDGET, "--ignore-not-found")).isEmpty());
    cluster.await(
        "counts the new queues",
        Wait.REACTION,
        status -> assertThat(status.count("unmirrored")).isEqualTo(2));
    cluster.edit("paused: false");
    Wait.until("the budget is back", Wait.REACTION, () -> namespace.get(BUDGET));
    cluster.awaitReady();
  }

  @Test
  @Tag("credentials-lost")
  void theCookieIsNotRegeneratedWhileDataExists(Bench bench) {
    Cluster cluster = bench.cluster();
    Namespace namespace = cluster.namespace();
    var pods = cluster.pods().uids();
    JsonNode secret = namespace.get("secret/orders-internal");
    ((ObjectNode) secret.path("metadata"))
        .retain("name", "labels", "annotations", "ownerReferences");

    namespace.kubectl("delete", "secret/orders-internal");
    Wait.until(
        "the Secret is put back",
        Wait.REACTION,
        () ->
            assertThat(
                    namespace
                        .get("secret/orders-internal")
                        .path("data")
                        .equals(secret.path("data")))
                .as("the same data")
                .isTrue());

    bench.stopOperator();
    namespace.kubectl("delete", "secret/orders-internal");
    Operator.start();

    assertThat(cluster.resource().awaitStalled("CredentialsLost", Wait.REACTION).message())
        .contains("orders-internal");
    assertThat(namespace.kubectl("get", "secret/orders-internal", "--ignore-not-found"))
        .as("a regenerated Secret")
        .isEmpty();
    namespace.attemptWithInput(secret.toString(), "create", "-f", "-").succeeded();
    cluster.awaitWhole();
    assertThat(cluster.pods().uids()).isEqualTo(pods);
  }

  @Test
  @Tag("quiet")
  void aSettledClusterMakesNoWrite(Bench bench) {
    Lab.required("for its audit log");
    Instant setUp = Instant.now();
    Vhost vhost = bench.vhost();
    Workload.start(vhost).traffic().stop();
    Cluster cluster = vhost.cluster();
    cluster
        .resource()
        .await(
            "counts every queue",
            Wait.REACTION,
            status -> assertThat(status.at("synced").asText()).isEqualTo("15/15"));
    vhost.awaitBalancedLeaders();
    Wait.sleep(Wait.ONE_POLL);
    assertThat(AuditLog.operatorWritesSince(setUp))
        .as("writes during set-up, which prove that the log is read")
        .isNotEmpty();

    Instant settled = Instant.now();
    String writes = metadataWrites(cluster);
    Wait.sleep(ofSeconds(60));

    assertThat(AuditLog.operatorWritesSince(settled)).as("writes to Kubernetes").isEmpty();
    assertThat(metadataWrites(cluster))
        .as("writes to the broker's metadata store")
        .isEqualTo(writes);
    vhost.setPolicyByHand("probe", "pattern: nothing, definition: {max-length: 1}");
    assertThat(metadataWrites(cluster))
        .as("the count after a write of our own")
        .isNotEqualTo(writes);
  }

  /** Policies, parameters, users and mirror lists are replicated, so one node sees every write. */
  private static String metadataWrites(Cluster cluster) {
    return new Rabbitmqctl(cluster.pods(), "orders-0")
        .eval("mnesia:system_info(transaction_log_writes).");
  }
}
