package io.mirroredqueue.operator.objects;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.operator.Manifests;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodePodTest {
  @Test
  void whatNeedsNoRestartLeavesTheTemplateAlone() {
    assertThat(
            template(
                "replicas: 5, paused: true, storage: {size: 20Gi}, service: {type: NodePort}, sync: {maxConcurrent: 9}, rebalance: {enabled: false}, "
                    + "restartedAt: '2030-01-01T00:00:00Z', defaultUser: {secretName: mine}, definitions: [{secretKeyRef: {name: a, key: b}}]"))
        .isEqualTo(template(""));
  }

  @Test
  void theOrderOfPluginsAndSettingsIsNoChange() {
    assertThat(template("plugins: [rabbitmq_stomp, rabbitmq_mqtt], config: {b: 1, a: 2}"))
        .isEqualTo(template("plugins: [rabbitmq_mqtt, rabbitmq_stomp], config: {a: '2', b: 1}"));
  }

  @Test
  void settingsReachTheAgentAsWritten() {
    var value =
        template(
                "config: {text: 'a$$b', ratio: 0.00001, flag: true}, resources: {limits: {memory: 2Gi}}")
            .getSpec()
            .getContainers()
            .get(0)
            .getEnv()
            .get(1)
            .getValue();

    var config = Json.read(value.replace("$$", "$"), NodeConfig.class);

    assertThat(config.settings())
        .isEqualTo(Map.of("text", "a$$b", "ratio", "0.00001", "flag", "true"));
    assertThat(config.memoryLimit()).isEqualTo(2L << 30);
  }

  private static PodTemplateSpec template(String spec) {
    return NodePod.template(new Names(Manifests.cluster(spec)), "image");
  }
}
