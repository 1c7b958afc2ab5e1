package io.mirroredqueue.broker.membership;

import static io.mirroredqueue.broker.Given.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BootGateTest {
  @Test
  void runningPeerLetsTheNodeBoot() {
    assertThat(waitingFor(cluster(3).in(Phase.BLANK, 2), Duration.ZERO)).isEmpty();
  }

  @Test
  void nodeWaitsForAPeerThatOnlyTheOthersReach() {
    var answers = Map.of("mq-1", cluster(3).agents().get("mq-1"));

    assertThat(BootGate.waitingFor(Given.names(1, 2), answers, Duration.ofDays(1)))
        .containsExactly("mq-2");
    assertThat(waitingFor(cluster(3).absent(2), Duration.ZERO)).isEmpty();
  }

  @Test
  void coldStartBeginsOnceEveryPeerHasShownItsVolume() {
    assertThat(waitingFor(cluster(3).in(Phase.WAITING, 1, 2), Duration.ZERO)).isEmpty();
    assertThat(waitingFor(cluster(3).in(Phase.WAITING, 1).absent(2), Duration.ZERO))
        .containsExactly("mq-2");
  }

  @Test
  void blankPeerHoldsTheBootForAsLongAsItTakes() {
    assertThat(waitingFor(cluster(3).in(Phase.WAITING, 1).in(Phase.BLANK, 2), Duration.ofDays(1)))
        .containsExactly("mq-2");
  }

  @Test
  void nobodyBootsIntoAStoppingCluster() {
    assertThat(waitingFor(cluster(3).in(Phase.CLOSING, 2), Duration.ofDays(1)))
        .containsExactly("mq-2");
  }

  @Test
  void onlyAMajorityRunsOutOfPatience() {
    assertThat(waitingFor(cluster(3).in(Phase.WAITING, 1).absent(2), BootGate.PATIENCE)).isEmpty();
    assertThat(waitingFor(cluster(3).absent(1, 2), Duration.ofDays(1)))
        .containsExactly("mq-1", "mq-2");
  }

  @Test
  void singleNodeWaitsForNobody() {
    assertThat(BootGate.waitingFor(List.of(), Map.of(), Duration.ZERO)).isEmpty();
  }

  private static List<String> waitingFor(Given given, Duration waited) {
    return BootGate.waitingFor(Given.names(1, 2), given.absent(0).agents(), waited);
  }

  @Test
  void onKhepriAMajorityWithDataIsEnough() {
    var peers = Given.names(1, 2);
    var oneBlank = Given.cluster(3).absent(0).in(Phase.BLANK, 1).in(Phase.WAITING, 2).agents();
    var alone = Given.cluster(3).absent(0, 2).in(Phase.BLANK, 1).agents();

    assertThat(BootGate.waitingForMajority(peers, oneBlank)).isEmpty();
    assertThat(BootGate.waitingForMajority(peers, alone)).isEqualTo(peers);
  }
}
