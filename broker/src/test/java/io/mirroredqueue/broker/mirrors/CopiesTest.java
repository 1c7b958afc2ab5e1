package io.mirroredqueue.broker.mirrors;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.exactly;
import static io.mirroredqueue.broker.GivenQueue.id;
import static io.mirroredqueue.broker.GivenQueue.onNodes;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static io.mirroredqueue.broker.GivenQueue.quorum;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.GivenQueue;
import io.mirroredqueue.broker.snapshot.Queue;
import org.junit.jupiter.api.Test;

class CopiesTest {
  @Test
  void stateCountsCopiesAndThenFullCopies() {
    assertThat(state(queue("q", 0).synced(1))).isEqualTo(Copies.State.WHOLE);
    assertThat(state(queue("q", 0).unsynced(1))).isEqualTo(Copies.State.UNSYNCHRONISED);
    assertThat(state(queue("q", 0))).isEqualTo(Copies.State.SHORT);
  }

  @Test
  void queueThatIsDownIsNeverWhole() {
    assertThat(state(queue("q", 0).synced(1).down())).isEqualTo(Copies.State.DOWN);
  }

  @Test
  void countAboveTheClusterSizeIsMetByEveryNode() {
    assertThat(state(queue("q", 0).synced(1, 2).under(exactly(99)))).isEqualTo(Copies.State.WHOLE);
  }

  @Test
  void copyOutsideTheNodeListDoesNotCount() {
    assertThat(state(queue("q", 0).synced(1).under(onNodes(1, 2)))).isEqualTo(Copies.State.SHORT);
  }

  @Test
  void nodeListThatNamesNoMemberLeavesTheLeaderWhereItIs() {
    assertThat(state(queue("q", 0).under(onNodes(7)))).isEqualTo(Copies.State.WHOLE);
  }

  @Test
  void unsyncedMirrorIsAsDeclaredUnderManualButNotUnderPaced() {
    var given = cluster(3, queue("q", 0).unsynced(1).manual());

    assertThat(new Copies(given.snapshot()).unrestored()).isEmpty();
    assertThat(new Copies(given.paced().snapshot()).unrestored()).hasSize(1);
  }

  @Test
  void unmirroredMeansDurableWithOneCopyByDesign() {
    var snapshot =
        cluster(
                3,
                queue("plain", 0).unmirrored(),
                queue("short", 0),
                queue("brief", 0).unmirrored().notDurable(),
                quorum("solo", 0))
            .snapshot();

    assertThat(snapshot.queues().stream().filter(new Copies(snapshot)::unmirrored).map(Queue::id))
        .containsExactly(id("plain"), id("solo"));
  }

  private static Copies.State state(GivenQueue queue) {
    return new Copies(cluster(3).snapshot()).state(queue.build());
  }
}
