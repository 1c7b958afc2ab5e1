package io.mirroredqueue.broker.restart;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.Given.work;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.protocol.Task;
import org.junit.jupiter.api.Test;

class RollTest {
  @Test
  void highestOutdatedPodGoesFirst() {
    assertThat(cluster(3).outdated(0, 1).next().restart()).isEqualTo("mq-1");
  }

  @Test
  void currentClusterIsLeftAlone() {
    assertThat(cluster(3, queue("q", 0).synced(1)).next())
        .isEqualTo(Step.waiting(Reason.Ready, "Ready"));
  }

  @Test
  void nextPodWaitsUntilThePreviousOnesCopiesAreBack() {
    var step = cluster(3, queue("q", 0).unsynced(2)).outdated(0, 1).next();

    assertThat(step.restart()).isNull();
    assertThat(step.progress().message()).isEqualTo("Syncing 1 queue to mq-2");
  }

  @Test
  void rollStartsTheManualSyncThatItNeeds() {
    var step =
        cluster(3, queue("q", 2).unsynced(0).manual(), queue("other", 1).unsynced(0).manual())
            .outdated(2)
            .next();

    assertThat(step.restart()).isNull();
    assertThat(step.orders()).containsExactly(work(new Task.Sync(id("q"))));
  }

  @Test
  void unmirroredQueueIsReportedAndDoesNotBlock() {
    var step = cluster(3, queue("q", 2).unmirrored()).outdated(2).next();

    assertThat(step.restart()).isEqualTo("mq-2");
    assertThat(step.progress().message()).endsWith("offline meanwhile: q");
  }

  @Test
  void revisionThatCannotBootStopsTheRoll() {
    var step = cluster(3).outdated(0, 1).crashing(2).next();

    assertThat(step.restart()).isNull();
    assertThat(step.progress())
        .isEqualTo(new Progress(Reason.BootFailed, "mq-2 cannot start: bad config"));
  }

  @Test
  void brokenPodIsReplacedBeforeHealthyOnes() {
    assertThat(cluster(3).outdated(0, 1, 2).crashing(0).next().restart()).isEqualTo("mq-0");
    assertThat(cluster(3).outdated(0, 1, 2).in(Phase.BOOTING, 0).next().restart())
        .isEqualTo("mq-0");
  }

  @Test
  void partitionFreezesTheRoll() {
    assertThat(cluster(3).outdated(0, 1).silent(2).next().restart()).isNull();
  }

  @Test
  void revisionThatCannotBootDoesNotSpreadToAPodThatCrashes() {
    assertThat(cluster(3).outdated(0, 1).crashing(2).crashing(1).next().restart()).isNull();
  }
}
