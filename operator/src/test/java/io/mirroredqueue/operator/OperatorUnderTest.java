package io.mirroredqueue.operator;

import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.crds.HaPolicyStatus;
import io.mirroredqueue.crds.MigrationStatus;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.crds.QueueMigration;
import io.mirroredqueue.operator.metrics.Metrics;
import io.mirroredqueue.operator.status.Conditions;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The whole operator, against the mock API server and one stand-in node. */
abstract class OperatorUnderTest {
  KubernetesClient client;
  StandInNode node;
  Metrics metrics;
  private StandInApiServer server;
  private Operator operator;

  @BeforeEach
  void startServers() throws IOException {
    server = new StandInApiServer();
    client = server.newClient();
    for (var kind : List.of("mirroredqueueclusters", "hapolicies", "queuemigrations")) {
      client
          .apiextensions()
          .v1()
          .customResourceDefinitions()
          .load(new File("../crds/" + kind + ".mirroredqueue.io-v1.yml"))
          .create();
    }
    node = new StandInNode();
    startOperator();
  }

  @AfterEach
  void stopServers() {
    operator.stop();
    node.close();
    client.close();
    server.close();
  }

  void startOperator() {
    metrics = new Metrics();
    operator =
        Main.assemble(
            server.newClient(),
            new OperatorSettings(
                "localhost/node:test", Set.of(Manifests.NAMESPACE), "system", "operator"),
            (address, port) -> node.uri(),
            metrics,
            overrider -> {});
    operator.start();
  }

  void stopOperator() {
    operator.stop();
  }

  /**
   * Creates a cluster of one node, and plays the StatefulSet's controller and the kubelet for it.
   */
  void runCluster() {
    client.resource(Manifests.cluster("replicas: 1")).create();
    var set = eventually(StatefulSet.class, "orders");
    client
        .resource(
            set.edit()
                .withNewStatus()
                .withObservedGeneration(set.getMetadata().getGeneration())
                .withUpdateRevision("one")
                .endStatus()
                .build())
        .updateStatus();
    client
        .resource(
            new PodBuilder()
                .withNewMetadata()
                .withNamespace(Manifests.NAMESPACE)
                .withName(StandInNode.NAME)
                .addToLabels(Api.CLUSTER_LABEL, "orders")
                .addToLabels("controller-revision-hash", "one")
                .endMetadata()
                .withSpec(set.getSpec().getTemplate().getSpec())
                .withNewStatus()
                .withPhase("Running")
                .withPodIP("192.0.2.1")
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .endStatus()
                .build())
        .create();
    awaitCluster("Ready");
  }

  <R extends HasMetadata> R get(Class<R> type, String name) {
    return client.resources(type).inNamespace(Manifests.NAMESPACE).withName(name).get();
  }

  <R extends HasMetadata> R eventually(Class<R> type, String name) {
    return patiently().until(() -> get(type, name), Objects::nonNull);
  }

  ClusterStatus awaitCluster(String reason) {
    return patiently()
        .until(
            () -> get(MirroredQueueCluster.class, "orders").getStatus(),
            status -> status != null && hasReason(status.conditions(), reason));
  }

  HaPolicyStatus awaitPolicy(String name, String reason) {
    return patiently()
        .until(
            () -> get(HaPolicy.class, name).getStatus(),
            status -> status != null && hasReason(status.conditions(), reason));
  }

  MigrationStatus awaitMigration(String reason) {
    return patiently()
        .until(
            () -> get(QueueMigration.class, "way-out").getStatus(),
            status -> status != null && hasReason(status.conditions(), reason));
  }

  static ConditionFactory patiently() {
    return await().atMost(Duration.ofSeconds(60));
  }

  private static boolean hasReason(List<Condition> conditions, String reason) {
    return Conditions.ready(conditions)
        .filter(ready -> ready.getReason().equals(reason))
        .isPresent();
  }
}
