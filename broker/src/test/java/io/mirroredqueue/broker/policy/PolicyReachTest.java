package io.mirroredqueue.broker.policy;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static io.mirroredqueue.broker.GivenQueue.quorum;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Queue;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PolicyReachTest {
  private static final PolicyId HA = new PolicyId("/", "ha");
  private static final PolicyId TTL = new PolicyId("/", "ttl");

  @Test
  void queuesLostToAHigherPriorityNameTheWinner() {
    var reach = reach(1);

    assertThat(reach.governed(HA)).extracting(Queue::id).containsExactly(id("won"));
    assertThat(reach.lostTo(HA)).isEqualTo(Map.of(TTL, 2));
    assertThat(reach.lostTo(TTL)).isEmpty();
    assertThat(reach.ties(HA)).isEmpty();
  }

  @Test
  void equalPrioritiesAreATieForBoth() {
    assertThat(reach(0).ties(HA)).containsExactly(TTL);
    assertThat(reach(0).ties(TTL)).containsExactly(HA);
  }

  private static PolicyReach reach(int ttlPriority) {
    return new PolicyReach(
        cluster(
                3,
                queue("won", 0),
                queue("a", 0).matching("ttl", "ha"),
                queue("b", 0).matching("ttl", "ha"),
                quorum("raft", 0).matching("ha"))
            .policy(new Policy("/", "ha", "", "all", 0, Map.of()))
            .policy(new Policy("/", "ttl", "", "all", ttlPriority, Map.of()))
            .snapshot());
  }
}
