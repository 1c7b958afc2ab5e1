package io.mirroredqueue.broker.membership;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.Given.order;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static io.mirroredqueue.broker.GivenQueue.quorum;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LostVolumesTest {
  @Test
  void blankMemberIsForgottenWhenNothingDurableLivedOnlyThere() {
    var given =
        cluster(
                3,
                queue("q", 0).synced(1),
                queue("brief", 2).unmirrored().notDurable().down(),
                quorum("raft", 2, 0, 1))
            .in(Phase.BLANK, 2);

    assertThat(given.next().orders())
        .containsExactly(order(0, new Command.Forget(Given.names(2), List.of())));
  }

  @Test
  void onlyCopyIsNamedAndGivenUpOnlyOnConsent() {
    var given = orphaned();
    var asking = given.next();

    assertThat(asking.orders()).isEmpty();
    assertThat(asking.progress().reason()).isEqualTo(Reason.VolumeLost);
    assertThat(asking.incident().queues()).containsExactly(id("q"));
    assertThat(given.approving(asking.incident()).next().orders())
        .containsExactly(order(0, new Command.Forget(Given.names(2), List.of(id("q")))));
  }

  @Test
  void consentCoversNeitherAnotherQueueNorALaterLoss() {
    var incident = orphaned().next().incident();

    assertThat(orphaned().approving(incident).with(queue("more", 2).down()).next().orders())
        .isEmpty();
    assertThat(orphaned().approving(incident).phasesBegan(Duration.ZERO).next().orders()).isEmpty();
  }

  @Test
  void quorumQueueThatLostItsMajorityNeedsConsent() {
    assertThat(
            cluster(5, quorum("q", 0, 3, 4).down())
                .in(Phase.BLANK, 3, 4)
                .next()
                .incident()
                .queues())
        .containsExactly(id("q"));
  }

  @Test
  void nothingIsForgottenWhileASurvivorIsAwayOrAMirrorIsTakingOver() {
    assertThat(cluster(5).in(Phase.BLANK, 4).absent(3).next().orders()).isEmpty();
    assertThat(cluster(3, queue("q", 2).synced(1).down()).in(Phase.BLANK, 2).next())
        .isEqualTo(Step.waiting(Reason.Restoring, "Replacing mq-2, whose volume is empty"));
  }

  @Test
  void stoppedClusterBootsItsFreshestSurvivorOnceAllHaveAnswered() {
    var given = cluster(3).in(Phase.BLANK, 0).in(Phase.WAITING, 1, 2).lastInCluster(2, 5);

    assertThat(given.next().orders())
        .containsExactly(order(2, new Command.BootWithout(Given.names(0))));
    assertThat(given.absent(2).next().orders()).isEmpty();
  }

  @Test
  void survivorOfALostMajorityMayBeStaleAndBootsOnlyOnConsent() {
    var given = cluster(3).in(Phase.BLANK, 0, 1).in(Phase.WAITING, 2);
    var asking = given.next();

    assertThat(asking.orders()).isEmpty();
    assertThat(given.approving(asking.incident()).next().orders())
        .containsExactly(order(2, new Command.BootWithout(Given.names(0, 1))));
  }

  @Test
  void unwantedMemberThatCannotStartLeavesOnlyOnConsent() {
    var given = cluster(4, queue("q", 3).unmirrored().down()).replicas(3).crashing(3);
    var asking = given.next();

    assertThat(asking.progress().reason()).isEqualTo(Reason.ScaleDownBlocked);
    assertThat(asking.orders()).isEmpty();
    assertThat(given.approving(asking.incident()).next().orders())
        .containsExactly(order(0, new Command.Forget(Given.names(3), List.of(id("q")))));
  }

  @Test
  void clusterWithNoVolumeLeftStartsAnewOnlyOnConsent() {
    var given = cluster(3).in(Phase.BLANK, 0, 1, 2);

    assertThat(given.next().roster()).isNull();
    assertThat(given.approving(given.next().incident()).next().roster()).isEqualTo(Roster.EMPTY);
  }

  private static Given orphaned() {
    return cluster(3, queue("q", 2).unmirrored().down()).in(Phase.BLANK, 2);
  }
}
