package io.mirroredqueue.broker.membership;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.Given.order;
import static io.mirroredqueue.broker.Given.work;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.onNodes;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static io.mirroredqueue.broker.GivenQueue.quorum;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.GivenQueue;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.protocol.Task;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScaleDownTest {
  @Test
  void highestNodeRetiresFirst() {
    assertThat(cluster(5, queue("q", 4).synced(0)).replicas(3).next().orders())
        .containsExactly(order(4, new Command.Retire()));
  }

  @Test
  void onlyFullCopyIsSyncedBeforeItsNodeRetires() {
    assertThat(shrinking(queue("q", 3).unsynced(0).manual()).next().orders())
        .containsExactly(work(new Task.Sync(id("q"))));
  }

  @Test
  void unmirroredQueuesAndReplicasLeaveFirst() {
    assertThat(
            shrinking(queue("q", 3).unmirrored()).with(quorum("raft", 0, 1, 2, 3)).next().orders())
        .containsExactly(
            Given.order(3, new Command.Vacate()),
            work(
                new Task.MoveLeader(id("q"), "mq-0", Given.names(1)),
                new Task.RemoveReplica(id("raft"), "mq-3")));
  }

  @Test
  void queueThatCannotLeaveBlocksByName() {
    var steps =
        Stream.of(
                queue("stuck", 0).synced(3).under(onNodes(0, 3)),
                queue("stuck", 3).unmirrored().down())
            .map(queue -> shrinking(queue).next());

    assertThat(steps)
        .allSatisfy(
            step -> {
              assertThat(step.progress().reason()).isEqualTo(Reason.ScaleDownBlocked);
              assertThat(step.progress().message()).contains("stuck");
              assertThat(step.orders()).isEmpty();
            });
  }

  @Test
  void retiredNodeIsForgotten() {
    assertThat(cluster(4).replicas(3).in(Phase.RETIRED, 3).next().orders())
        .containsExactly(order(0, new Command.Forget(Given.names(3), List.of())));
  }

  @Test
  void retiredNodeComesBackWhileItIsStillNeeded() {
    var wantedAgain = cluster(4);
    var tookAQueue = shrinking(queue("q", 3).unmirrored().down());
    var awaitedByPeers = cluster(4).replicas(3).in(Phase.WAITING, 0, 1, 2);

    assertThat(List.of(wantedAgain, tookAQueue, awaitedByPeers))
        .allSatisfy(
            given ->
                assertThat(given.in(Phase.RETIRED, 3).next().orders())
                    .containsExactly(order(3, new Command.Restart())));
  }

  @Test
  void memberKeepsItsPodUnlessTheClusterScalesToZero() {
    var roster = new Roster(null, Given.names(0, 1, 2));

    assertThat(IntStream.of(0, 1, 5).map(roster::podsFor)).containsExactly(0, 3, 5);
  }

  @Test
  void scalingToZeroForgetsNobody() {
    assertThat(cluster(3).replicas(0).next())
        .isEqualTo(Step.waiting(Reason.Scaling, "Stopping mq-0, mq-1, mq-2"));
  }

  private static Given shrinking(GivenQueue queue) {
    return cluster(4, queue).replicas(3);
  }
}
