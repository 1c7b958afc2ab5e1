package io.mirroredqueue.broker.membership;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.Given.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormationTest {
  @Test
  void founderIsRecordedBeforeItIsTold() {
    var step = blank().roster(Roster.EMPTY).absent(0).next();

    assertThat(step.roster()).isEqualTo(new Roster("mq-1", List.of()));
    assertThat(step.orders()).isEmpty();
  }

  @Test
  void onlyTheRecordedFounderFounds() {
    var given = blank().roster(new Roster("mq-1", List.of()));

    assertThat(given.next().orders()).containsExactly(order(1, new Command.Found()));
    assertThat(given.absent(1).next().orders()).isEmpty();
  }

  @Test
  void recordingTheMembersEndsTheGrant() {
    assertThat(cluster(1).roster(new Roster("mq-0", List.of())).next().roster())
        .isEqualTo(new Roster(null, Given.names(0)));
  }

  @Test
  void blankAndRetiredNodesJoin() {
    assertThat(cluster(1).replicas(3).in(Phase.BLANK, 1).in(Phase.RETIRED, 2).next().orders())
        .containsExactly(order(1, new Command.Join("mq-0")), order(2, new Command.Join("mq-0")));
  }

  @Test
  void nobodyJoinsWhileAMemberIsAway() {
    assertThat(cluster(3).replicas(4).in(Phase.BLANK, 3).absent(1).next().orders()).isEmpty();
  }

  private static Given blank() {
    return cluster(3).in(Phase.BLANK, 0, 1, 2);
  }
}
