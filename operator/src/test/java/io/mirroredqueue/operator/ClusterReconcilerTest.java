package io.mirroredqueue.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.operator.cluster.SecretText;
import io.mirroredqueue.operator.objects.Names;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterReconcilerTest extends OperatorUnderTest {
  @Test
  void aBlankNodeIsToldToFoundOnceAndTheClusterBecomesReady() {
    runCluster();

    assertThat(node.commands).containsExactly(new Command.Found());
    assertThat(get(Secret.class, "orders-internal").getMetadata().getAnnotations().values())
        .anyMatch(roster -> roster.contains("\"members\":[\"orders-0\"]"));
    var status = awaitCluster("Ready");
    assertThat(status.nodes()).isEqualTo("1/1");
    assertThat(status.warnings()).anyMatch(warning -> warning.contains("outage"));
    assertThat(node.writes).contains("PUT /api/users/default-user");
    assertThat(metrics.scrape())
        .contains(
            "mirroredqueue_cluster_nodes{cluster=\"orders\",namespace=\"test\",state=\"running\"} 1");
  }

  @Test
  void aDownQueueIsNeverShownAsHealthy() {
    runCluster();

    node.queues =
        List.of(
            new Queue(
                new QueueId("/", "jobs"),
                Queue.Type.CLASSIC,
                true,
                false,
                true,
                StandInNode.NAME,
                List.of(),
                List.of(),
                null,
                List.of(),
                null,
                0));

    var status = awaitCluster("QueuesDown");
    assertThat(status.summary()).contains("jobs");
    assertThat(status.queues().down()).isEqualTo(1);
  }

  @Test
  void editedAndDeletedChildrenArePutBack() {
    client.resource(Manifests.cluster("")).create();
    var set = eventually(StatefulSet.class, "orders");

    client
        .resource(
            set.edit()
                .editSpec()
                .editTemplate()
                .editSpec()
                .addToNodeSelector("by", "hand")
                .endSpec()
                .endTemplate()
                .endSpec()
                .build())
        .update();
    client.resource(get(Service.class, "orders-1")).delete();

    patiently()
        .untilAsserted(
            () -> assertThat(get(StatefulSet.class, "orders").getSpec()).isEqualTo(set.getSpec()));
    eventually(Service.class, "orders-1");
  }

  @Test
  void aForeignServiceIsNeverTouched() {
    var theirs =
        client
            .resource(
                new ServiceBuilder()
                    .withNewMetadata()
                    .withNamespace(Manifests.NAMESPACE)
                    .withName("orders")
                    .endMetadata()
                    .build())
            .create();

    client.resource(Manifests.cluster("")).create();

    assertThat(awaitCluster("ForeignObject").summary()).contains("Service orders");
    assertThat(get(Service.class, "orders")).isEqualTo(theirs);
    assertThat(get(StatefulSet.class, "orders")).isNull();
  }

  @Test
  void aForeignClaimIsNeverMounted() {
    claim(Map.of());

    client.resource(Manifests.cluster("")).create();

    assertThat(awaitCluster("ForeignObject").summary()).contains("data-orders-0");
    assertThat(get(StatefulSet.class, "orders")).isNull();
  }

  @Test
  void credentialsAreRegeneratedOverDataOnlyOnConsent() {
    claim(Map.of(Api.CLUSTER_LABEL, "orders"));
    client.resource(Manifests.cluster("")).create();
    var incident = awaitCluster("CredentialsLost").incident();
    assertThat(get(Secret.class, "orders-internal")).isNull();

    client
        .resource(get(MirroredQueueCluster.class, "orders"))
        .edit(
            cluster -> {
              cluster.getMetadata().setAnnotations(Map.of(Api.APPROVE_ANNOTATION, incident.id()));
              return cluster;
            });

    assertThat(SecretText.of(eventually(Secret.class, "orders-internal"), NodeConfig.CLUSTER_ID))
        .isEqualTo("the-old-id");
  }

  @Test
  void aPausedClusterGetsNoObjects() {
    client.resource(Manifests.cluster("paused: true")).create();

    awaitCluster("Paused");

    assertThat(get(Secret.class, "orders-internal")).isNull();
  }

  private void claim(Map<String, String> labels) {
    client
        .resource(
            new PersistentVolumeClaimBuilder()
                .withNewMetadata()
                .withNamespace(Manifests.NAMESPACE)
                .withName("data-orders-0")
                .withLabels(labels)
                .addToAnnotations(Names.CLUSTER_ID, "the-old-id")
                .endMetadata()
                .build())
        .create();
  }
}
