package io.mirroredqueue.broker.migration;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.GivenQueue;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.Migrations;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchesTest {
  private static final List<Verdict> MANY =
      IntStream.range(0, 250)
          .mapToObj(i -> new Verdict(GivenQueue.id("q" + i), 0, Verdict.Role.NONE, List.of()))
          .toList();

  @Test
  void aVhostWithManyQueuesGetsSeveralPausesWithTimeBetweenThem() {
    var run = run(pause(200));

    assertThat(Batches.next(run, MANY, Instant.ofEpochSecond(10))).isEmpty();
    assertThat(Batches.next(run, MANY, Instant.ofEpochSecond(20)).orElseThrow().waves().get(0))
        .hasSize(200);
  }

  @Test
  void aDeepQueueGetsAPauseOfItsOwn() {
    var deep = new Verdict(GivenQueue.id("deep"), 500_000, Verdict.Role.NONE, List.of());

    assertThat(Batches.next(run(), List.of(deep, MANY.get(0)), Instant.EPOCH).orElseThrow().waves())
        .containsExactly(List.of("q0"));
    assertThat(Batches.next(run(), List.of(deep), Instant.EPOCH).orElseThrow().waves())
        .containsExactly(List.of("deep"));
  }

  @Test
  void threePausesInARowThatMoveNothingEndTheRun() {
    assertThat(Batches.hopeless(run(pause(0), pause(1), pause(0), pause(0)))).isEmpty();
    assertThat(Batches.hopeless(run(pause(1), pause(0), pause(0), pause(0)))).contains("disk full");
  }

  @Test
  void aPauseBeginsOnlyInAWholeCluster() {
    assertThat(Batches.obstacle(cluster(3, queue("q", 0).synced(1)).snapshot(), 3)).isEmpty();
    assertThat(Batches.obstacle(cluster(3).holding(2).snapshot(), 3)).isPresent();
    assertThat(Batches.obstacle(cluster(2).snapshot(), 3)).isPresent();
    assertThat(Batches.obstacle(cluster(3).alarm(1).snapshot(), 3)).isPresent();
    assertThat(Batches.obstacle(cluster(3, queue("q", 0).unsynced(1)).snapshot(), 3)).isPresent();
  }

  @Test
  void rollsAndScalingWaitForAMigrationButRepairsDoNot() {
    assertThat(cluster(3).outdated(2).next().restart()).isEqualTo("mq-2");
    assertThat(cluster(3).outdated(2).migrating().next().restart()).isNull();
    assertThat(cluster(3).replicas(2).migrating().next().orders()).isEmpty();
    assertThat(cluster(3).replicas(4).in(NodeStatus.Phase.BLANK, 3).migrating().next().orders())
        .isEmpty();
    assertThat(cluster(3, queue("q", 0)).outdated(2).migrating().next().orders()).hasSize(1);
  }

  private static Migrations.Run run(Migrations.Pause... pauses) {
    return new Migrations.Run("run", 3, List.of(pauses));
  }

  private static Migrations.Pause pause(int queues) {
    return new Migrations.Pause("/", 0, 1000, queues, queues == 0 ? "disk full" : "");
  }
}
