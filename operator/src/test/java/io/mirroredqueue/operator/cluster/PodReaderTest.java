package io.mirroredqueue.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.operator.Manifests;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PodReaderTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");

  @Test
  void onlyARestartTimeBetweenThePodsBirthAndNowOutdatesIt() {
    assertThat(read("restartedAt: '2030-01-01T12:30:00+01:00'", pod()).outdated()).isTrue();
    assertThat(read("restartedAt: '2030-01-01T10:00:00Z'", pod()).outdated()).isFalse();
    assertThat(read("restartedAt: '2030-01-02T00:00:00Z'", pod()).outdated()).isFalse();
  }

  @Test
  void aBootThatFailsTwiceNeedsAPerson() {
    assertThat(
            read("", ended(0, "exited " + NodeConfig.BOOT_FAILURE + " bad key")).fault().lasting())
        .isFalse();
    assertThat(read("", ended(1, "exited " + NodeConfig.BOOT_FAILURE + " bad key")).fault())
        .matches(fault -> fault.lasting() && fault.message().contains("bad key"));
  }

  @Test
  void aBrokerThatWasKilledTwiceNeedsNoPerson() {
    assertThat(read("", ended(1, "RabbitMQ exited with code 137")).fault().lasting()).isFalse();
  }

  @Test
  void aPodThatOnlyTheControlPlaneCallsUnreadyIsOnALostHost() {
    var pod =
        pod()
            .editStatus()
            .addNewCondition()
            .withType("Ready")
            .withStatus("False")
            .endCondition()
            .addNewCondition()
            .withType("ContainersReady")
            .withStatus("True")
            .endCondition()
            .endStatus();

    assertThat(read("", pod).lostHost()).isEqualTo("host-1");
    assertThat(read("", pod()).lostHost()).isNull();
  }

  private static PodBuilder ended(int restarts, String message) {
    return pod()
        .editStatus()
        .addNewContainerStatus()
        .withName("rabbitmq")
        .withRestartCount(restarts)
        .withNewState()
        .withNewTerminated()
        .withExitCode(1)
        .withMessage(message)
        .endTerminated()
        .endState()
        .endContainerStatus()
        .endStatus();
  }

  private static PodBuilder pod() {
    return new PodBuilder()
        .withNewMetadata()
        .withName("orders-0")
        .withCreationTimestamp("2030-01-01T11:00:00Z")
        .endMetadata()
        .withNewSpec()
        .withNodeName("host-1")
        .endSpec()
        .withNewStatus()
        .endStatus();
  }

  private static PodFacts read(String spec, PodBuilder pod) {
    return new PodReader(Manifests.cluster(spec).getSpec(), null, NOW).read(pod.build(), false);
  }
}
