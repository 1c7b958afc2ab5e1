package io.mirroredqueue.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Json;
import org.junit.jupiter.api.Test;

class HaPolicyReconcilerTest extends OperatorUnderTest {
  private static final String TWO = "pattern: '.*', mode: exactly, count: 2";

  @Test
  void aPolicyAppliedBeforeItsClusterArrivesWithSafeDefaults() {
    client
        .resource(Manifests.policy("two", TWO + ", definition: {max-length-bytes: 10737418240}"))
        .create();
    awaitPolicy("two", "WaitingForCluster");

    runCluster();

    assertThat(awaitPolicy("two", "Ready").warnings())
        .anyMatch(warning -> warning.contains("above the number of nodes"));
    assertThat(Json.write(node.policies.get("two").definition()))
        .isEqualTo(
            """
        {"ha-mode":"exactly","ha-params":2,"ha-promote-on-failure":"when-synced",\
        "ha-promote-on-shutdown":"when-synced","ha-sync-mode":"automatic","max-length-bytes":10737418240}""");
  }

  @Test
  void aRefusedPolicyIsSentOnce() {
    runCluster();

    client.resource(Manifests.policy("bad", "pattern: '(', mode: all")).create();
    assertThat(awaitPolicy("bad", "Rejected").summary()).contains("not a valid regular expression");
    client.resource(Manifests.policy("two", TWO)).create();
    awaitPolicy("two", "Ready");

    assertThat(node.writes).filteredOn(write -> write.endsWith("/bad")).hasSize(1);
  }

  @Test
  void aPolicyDeletedWhileTheOperatorWasDownIsClearedUnlessRetained() {
    runCluster();
    var cleared = client.resource(Manifests.policy("cleared", TWO)).create();
    var kept = client.resource(Manifests.policy("kept", TWO + ", deletionPolicy: Retain")).create();
    awaitPolicy("cleared", "Ready");
    awaitPolicy("kept", "Ready");

    stopOperator();
    client.resource(cleared).delete();
    client.resource(kept).delete();
    startOperator();

    patiently().untilAsserted(() -> assertThat(node.policies).containsOnlyKeys("kept"));
  }
}
