package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.bench.Clock;
import io.mirroredqueue.e2e.bench.Results;
import io.mirroredqueue.e2e.bench.Throughput;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Options;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Deep queues. Each takes {@code --size}, in messages of 1 kB. */
@Scenarios
@Order(32)
class BacklogBenchIT {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private final Results results = new Results();

  @AfterEach
  void print() {
    results.print();
  }

  @Test
  @Tag("bench-sync")
  @Tag(Selection.LONG)
  void aDeepQueueSyncsUnderTheDefaultMemoryLimit(Bench bench) {
    int size = Options.number("size", 1_000_000);
    Vhost vhost = bench.vhost();
    String deep = vhost.declare("deep", 1).first();
    Throughput.fill(vhost.amqp(), deep, size);
    for (String mode :
        List.of(
            "automatic",
            "paced",
            "automatic, syncBatchSize: 256",
            "automatic, syncBatchSize: 16384")) {
      var publisher =
          new Traffic(vhost.amqp(), List.of(vhost.declare("consumed", 1).first(), deep));
      publisher.awaitFlowing();
      Resource policy =
          vhost.policy("two", "pattern: '^deep', mode: exactly, count: 2, syncMode: " + mode);
      results.add(
          "Syncing " + size + " messages, s",
          mode,
          Clock.until(
              () -> {},
              POLL,
              LIMIT,
              () -> vhost.queues().stream().anyMatch(queue -> !queue.synchronised().isEmpty())));
      publisher.awaitFlowing();
      results.add("Longest client stall", mode, publisher.stop().length());
      policy.delete();
      Wait.until(
          "the mirror is gone",
          Wait.RECOVERY,
          () -> assertThat(vhost.queues()).allMatch(queue -> queue.mirrors().isEmpty()));
    }
    vhost.cluster().pods().assertNoCrash();
  }

  @Test
  @Tag("bench-migration")
  @Tag(Selection.LONG)
  void aMigrationBesideTwoShovels(Bench bench) {
    int size = Options.number("size", 100_000);
    Cluster cluster = bench.ownCluster().create("plugins: [rabbitmq_shovel]").awaitWhole();
    for (int run = 0; run < Options.number("runs", 3); run++) {
      Vhost vhost = new Vhost(cluster, "run" + run);
      vhost.create();
      vhost.policy("two", "pattern: '.*', mode: exactly, count: 2").awaitReady();
      vhost.declare("drained", 100);
      results.add("Pause for 100 drained queues", "migration", migrate(vhost, "drained"));

      Throughput.fill(vhost.amqp(), vhost.declare("ours", 1).first(), size);
      results.add("Moving " + size + " messages", "migration", migrate(vhost, "ours"));

      String source = vhost.declare("theirs", 1).first();
      Throughput.fill(vhost.amqp(), source, size);
      results.add(
          "Moving " + size + " messages",
          "two shovels",
          Clock.of(
              () -> {
                shovel(vhost, source, "temporary", size);
                shovel(vhost, "temporary", "final", size);
              }));
      vhost.delete();
    }
  }

  private static Duration migrate(Vhost vhost, String prefix) {
    Resource migration = vhost.migration(prefix, "pattern: '^" + prefix + "', execute: true");
    Status status = migration.awaitReason("Completed", LIMIT);
    assertThat(status.count("queues/migrated")).isPositive();
    migration.delete();
    return Duration.ofMillis(status.count("longestPauseMillis"));
  }

  private static void shovel(Vhost vhost, String from, String to, int size) {
    String uri = "amqp:///" + vhost.name();
    vhost
        .amqp()
        .with(
            channel -> {
              channel.queueDeclare(to, true, false, false, Map.of("x-queue-type", "quorum"));
              vhost
                  .cluster()
                  .api()
                  .put(
                      Management.path("parameters", "shovel", vhost.name(), to),
                      "value: {src-uri: '%1$s', src-queue: %2$s, dest-uri: '%1$s', dest-queue: %3$s, ack-mode: on-confirm, src-delete-after: queue-length}"
                          .formatted(uri, from, to));
              var clock = new Stopwatch();
              while (channel.queueDeclarePassive(to).getMessageCount() < size) {
                assertThat(clock.passed(LIMIT)).as("the shovel hangs").isFalse();
                Wait.sleep(Duration.ofMillis(100));
              }
            });
  }
}
