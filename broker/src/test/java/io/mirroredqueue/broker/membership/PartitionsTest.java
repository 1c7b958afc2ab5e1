package io.mirroredqueue.broker.membership;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.Given.order;
import static io.mirroredqueue.broker.Given.work;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.protocol.Task;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PartitionsTest {
  @Test
  void silentNodeFreezesRestartsAndRepairs() {
    assertThat(cluster(3, queue("q", 0)).silent(2).next())
        .isEqualTo(
            Step.waiting(
                Reason.Partitioned, "mq-0 is cut off from mq-2; restarts and repairs are frozen"));
  }

  @Test
  void minorityThatFailedToPauseIsRestarted() {
    assertThat(cluster(3).apart(2).next().orders())
        .containsExactly(order(2, new Command.Restart()));
  }

  @Test
  void evenSplitIsSettledOnlyWithEveryMemberBack() {
    assertThat(cluster(4).apart(2, 3).next().orders())
        .containsExactly(order(2, new Command.Restart()));
    assertThat(cluster(5).apart(2, 3).absent(4).next().orders()).isEmpty();
  }

  @Test
  void majorityRestoresCopiesWhileTheMinorityIsPaused() {
    assertThat(
            cluster(3, queue("q", 0))
                .in(Phase.PAUSED, 2)
                .phasesBegan(Duration.ZERO)
                .next()
                .orders())
        .containsExactly(work(new Task.AddMirrors(id("q"), Given.names(1), true)));
  }

  @Test
  void nodeThatStaysPausedBesideAMajorityIsRestarted() {
    assertThat(cluster(3).in(Phase.PAUSED, 2).phasesBegan(Duration.ofSeconds(5)).next().orders())
        .isEmpty();
    assertThat(cluster(3).in(Phase.PAUSED, 2).phasesBegan(Duration.ofMinutes(2)).next().orders())
        .containsExactly(Given.order(2, new Command.Restart()));
  }
}
