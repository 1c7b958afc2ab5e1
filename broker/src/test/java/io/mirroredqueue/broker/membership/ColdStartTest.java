package io.mirroredqueue.broker.membership;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.Given.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ColdStartTest {
  private final Given given = cluster(3).in(Phase.WAITING, 0, 1).absent(2).lastInCluster(1, 5);

  @Test
  void absentNodeIsNamedAndNothingIsForcedUnasked() {
    var step = given.next();

    assertThat(step.progress().message())
        .startsWith("The cluster cannot start without mq-2")
        .endsWith(step.incident().id());
    assertThat(step.orders()).isEmpty();
  }

  @Test
  void forceBootIsNotOfferedInTheFirstMoments() {
    assertThat(given.phasesBegan(Duration.ofSeconds(5)).next().incident()).isNull();
  }

  @Test
  void forceBootIsNotOfferedWhileANodeBoots() {
    assertThat(given.in(Phase.BOOTING, 0).next().incident()).isNull();
  }

  @Test
  void consentBootsTheFreshestNode() {
    assertThat(given.approving(given.next().incident()).next().orders())
        .containsExactly(order(1, new Command.ForceBoot()));
  }

  @Test
  void consentDoesNotCarryOverToTheNextOutage() {
    assertThat(given.approving(given.next().incident()).lastInCluster(1, 6).next().orders())
        .isEmpty();
  }
}
