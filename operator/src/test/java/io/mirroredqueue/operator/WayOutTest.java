package io.mirroredqueue.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.crds.MigrationStatus;
import io.mirroredqueue.crds.MirroredQueueCluster;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WayOutTest extends OperatorUnderTest {
  @Test
  void aPlanWritesNothingToTheBroker() {
    node.queues =
        List.of(
            StandInNode.queue("a", Queue.Type.CLASSIC, true),
            StandInNode.queue("b", Queue.Type.CLASSIC, false));
    client.resource(Manifests.migration("pattern: ''")).create();
    awaitMigration("Waiting");
    runCluster();

    var status = awaitMigration("Planned");

    assertThat(status.plan())
        .extracting(MigrationStatus.Entry::verdict)
        .containsExactly("Blocked", "Ready");
    assertThat(node.commands).noneMatch(Command.Migrate.class::isInstance);
    assertThat(node.runs()).isEmpty();
  }

  @Test
  void aRunHappensOnceAndClearsItsNotes() {
    node.queues =
        List.of(
            StandInNode.queue("a", Queue.Type.CLASSIC, true),
            StandInNode.queue("b", Queue.Type.CLASSIC, false));
    runCluster();
    client.resource(Manifests.migration("pattern: '', execute: true")).create();

    assertThat(awaitMigration("Completed").summary())
        .isEqualTo("Migrated 1 queue; 1 stayed classic");
    patiently().untilAsserted(() -> assertThat(node.runs()).isEmpty());

    stopOperator();
    node.queues = List.of(StandInNode.queue("later", Queue.Type.CLASSIC, true));
    startOperator();

    patiently()
        .during(Duration.ofSeconds(3))
        .untilAsserted(
            () ->
                assertThat(node.commands).filteredOn(Command.Migrate.class::isInstance).hasSize(1));
  }

  /** The first release recorded no series. */
  @Test
  void aRefusedUpgradeLeavesTheTemplateAloneAlsoForAClusterOfTheFirstRelease() {
    node.disabledFlags = List.of("message_containers");
    runCluster();
    var template = get(StatefulSet.class, "orders").getSpec().getTemplate();
    stopOperator();
    client
        .resource(
            get(Secret.class, "orders-internal")
                .edit()
                .editMetadata()
                .removeFromAnnotations("mirroredqueue.io/series")
                .endMetadata()
                .build())
        .update();
    var cluster = get(MirroredQueueCluster.class, "orders");
    cluster.setSpec(Manifests.cluster("replicas: 1, version: '4.2'").getSpec());
    client.resource(cluster).update();
    startOperator();

    assertThat(awaitCluster("UpgradeRefused").summary()).contains("message_containers");
    assertThat(get(StatefulSet.class, "orders").getSpec().getTemplate()).isEqualTo(template);
  }
}
