package io.mirroredqueue.broker.mirrors;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.quorum;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.NodeView.Job.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplicasTest {
  @Test
  void queueThatLostAMemberGrowsBackToThree() {
    assertThat(grow(cluster(3, quorum("q", 0, 1)), 0, 1, 2))
        .containsExactly(new Task.AddReplica(id("q"), "mq-2"));
  }

  @Test
  void declaredGroupSizeIsKept() {
    assertThat(grow(cluster(3, quorum("q", 0).groupSize(1)), 0, 1, 2)).isEmpty();
    assertThat(grow(cluster(5, quorum("q", 0, 1, 2).groupSize(5)), 0, 1, 2, 3, 4)).hasSize(1);
  }

  @Test
  void groupOfFourIsAGroupOfFiveThatLostOne() {
    assertThat(grow(cluster(5, quorum("q", 0, 1, 2, 3)), 0, 1, 2, 3, 4))
        .containsExactly(new Task.AddReplica(id("q"), "mq-4"));
  }

  @Test
  void memberOnADepartingNodeIsReplacedBeforeItGoes() {
    assertThat(grow(cluster(4, quorum("q", 0, 1, 3)), 0, 1, 2))
        .containsExactly(new Task.AddReplica(id("q"), "mq-2"));
  }

  @Test
  void queueThatIsDownOrBusyIsLeftAlone() {
    assertThat(
            grow(
                cluster(3, quorum("down", 0, 1).down(), quorum("busy", 0, 1))
                    .working("busy", Kind.BUILD),
                0,
                1,
                2))
        .isEmpty();
  }

  private static List<Task> grow(Given given, int... nodes) {
    return Replicas.grow(given.snapshot(), Given.names(nodes));
  }
}
