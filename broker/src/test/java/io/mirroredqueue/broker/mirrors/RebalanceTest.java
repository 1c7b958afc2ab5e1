package io.mirroredqueue.broker.mirrors;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.GivenQueue;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.NodeView.Job.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RebalanceTest {
  @Test
  void leadersMoveAFewAtATimeAndNeverLeaveOneCopy() {
    var moves = Rebalance.plan(crowded(queue -> queue).snapshot(), 2);

    assertThat(moves)
        .containsExactly(
            new Task.MoveLeader(GivenQueue.id("a"), "mq-1", List.of()),
            new Task.MoveLeader(GivenQueue.id("b"), "mq-2", List.of("mq-1")));
  }

  @Test
  void twoNodesHaveNoRoomForASafeMove() {
    var given = cluster(2);
    Stream.of("a", "b", "c", "d").map(name -> queue(name, 0).synced(1)).forEach(given::with);

    assertThat(Rebalance.plan(given.snapshot(), 2)).isEmpty();
  }

  @Test
  void differenceOfOneIsBalanced() {
    assertThat(Rebalance.plan(cluster(3, queue("q", 0).synced(1)).snapshot(), 2)).isEmpty();
  }

  @Test
  void manualTransientAndDeepQueuesStay() {
    assertThat(Rebalance.plan(crowded(GivenQueue::manual).snapshot(), 2)).isEmpty();
    assertThat(Rebalance.plan(crowded(GivenQueue::notDurable).snapshot(), 2)).isEmpty();
    assertThat(Rebalance.plan(crowded(queue -> queue).deep("a", "b", "c", "d").snapshot(), 2))
        .isEmpty();
  }

  @Test
  void nothingMovesUntilTheClusterIsWholeAndIdle() {
    List<UnaryOperator<Given>> troubles =
        List.of(
            given -> given.absent(1),
            given -> given.holding(1),
            given -> given.alarm(1),
            given -> given.working("a", Kind.BUILD),
            given -> given.with(queue("short", 1)));

    assertThat(troubles)
        .allSatisfy(
            trouble ->
                assertThat(Rebalance.plan(trouble.apply(crowded(queue -> queue)).snapshot(), 2))
                    .isEmpty());
  }

  @Property(seed = "1")
  void movesEndWithLeadersWithinOneOfEachOther(
      @ForAll @Size(max = 25) List<@IntRange(max = 2) Integer> start) {
    var leaders = new ArrayList<>(start);
    for (int round = 0; round <= start.size(); round++) {
      var given = cluster(3);
      IntStream.range(0, leaders.size())
          .forEach(i -> given.with(queue("" + i, leaders.get(i)).synced((leaders.get(i) + 1) % 3)));
      for (var move : Rebalance.plan(given.snapshot(), 2)) {
        leaders.set(
            Integer.parseInt(move.queue().name()),
            NodeNames.ordinal(((Task.MoveLeader) move).node()));
      }
    }

    var counts =
        IntStream.range(0, 3).map(node -> Collections.frequency(leaders, node)).summaryStatistics();
    assertThat(counts.getMax() - counts.getMin()).isLessThanOrEqualTo(1);
  }

  private static Given crowded(UnaryOperator<GivenQueue> kind) {
    var given = cluster(3);
    Stream.of("a", "b", "c", "d")
        .map(name -> queue(name, 0).synced(2))
        .map(kind)
        .forEach(given::with);
    return given;
  }
}
