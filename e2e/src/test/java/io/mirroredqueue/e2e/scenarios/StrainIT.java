package io.mirroredqueue.e2e.scenarios;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.bench.Throughput;
import io.mirroredqueue.e2e.broker.Rabbitmqctl;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Placement;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Turnover;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Background;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A cluster that is short of memory, slow to sync, or full of queues that come and go. */
@Scenarios
@Tag("strain")
@Order(7)
class StrainIT {
  @Test
  @Tag("alarm")
  @Tag(Selection.LONG)
  void syncsAndTheStopThatNeedsThemWaitForAnAlarmToClear(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Queues behind = Workload.behindOn("orders-2", vhost);
    var alarmed = new Rabbitmqctl(cluster.pods(), "orders-0");
    Runnable clear = () -> alarmed.run("set_vm_memory_high_watermark", "0.4");
    bench.afterwards(clear);
    alarmed.run("set_vm_memory_high_watermark", "0.001");
    String uid = cluster.pods().uids().get("orders-2");

    cluster.pods().delete("orders-2");

    cluster
        .resource()
        .await(
            "names the queue and the alarm",
            Wait.REACTION,
            status ->
                assertThat(status.message())
                    .contains("orders-2", behind.first(), "alarm on orders-0"));
    behind.want(Wanted.unsynced(2));
    Wait.throughout(
        "nothing syncs and the pod stays",
        Wait.ONE_POLL,
        () -> {
          vhost.assertCopies();
          assertThat(cluster.pods().get("orders-2").getMetadata().getUid()).isEqualTo(uid);
        });
    clear.run();
    behind.want(Wanted.copies(2));
    vhost.awaitWhole();
    vhost.backlog().verify();
  }

  @Test
  @Tag("paced-limit")
  @Tag(Selection.LONG)
  void pacedSyncsRunAFewAtATime(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Queues queues = vhost.declareOn("orders-0", "slow", 6).fill(5000);
    var leader = new Rabbitmqctl(cluster.pods(), "orders-0");
    bench.afterwards(
        () -> leader.eval("application:unset_env(rabbit, mirroring_sync_max_throughput)."));
    leader.eval("application:set_env(rabbit, mirroring_sync_max_throughput, 2000000).");
    int limit = cluster.resource().get().at("/spec/sync/maxConcurrent").asInt();

    vhost.policy(
        "paced", "pattern: '.*', mode: exactly, count: 2, syncMode: paced, syncBatchSize: 20");

    // A leader runs its sync inside its own process, so its stack tells.
    String most =
        leader.eval(
            """
        Syncing = fun(Q) -> [] =/= [F || {_, Stack} <- [process_info(amqqueue:get_pid(Q), current_stacktrace)],
                                             {rabbit_mirror_queue_sync, F, _, _} <- Stack] end,
        lists:max([begin timer:sleep(50), length([Q || Q <- rabbit_amqqueue:list(<<"%s">>), amqqueue:qnode(Q) =:= node(), Syncing(Q)]) end
                   || _ <- lists:seq(1, 160)]).
        """
                .formatted(vhost.name()));
    assertThat(Integer.parseInt(most)).as("the most syncs at one time").isEqualTo(limit);
    queues.want(Wanted.synced(2));
    vhost.awaitCopies(Wait.RECOVERY);
  }

  @Test
  @Tag("large-messages")
  @Tag(Selection.LONG)
  void aBacklogLargerThanTheMemoryLimitSyncs(Bench bench) {
    Cluster cluster = bench.ownCluster().create("").awaitWhole();
    Vhost vhost = bench.vhost();
    Queues queue = vhost.declare("large", 1);
    // Fewer than one default batch, and more than 1 GiB.
    Throughput.fill(vhost.amqp(), queue.first(), 2400, 500_000);

    vhost.policy("two", "pattern: '.*', mode: exactly, count: 2");

    queue.want(Wanted.synced(2));
    vhost.awaitCopies(Wait.RECOVERY);
    cluster.pods().assertNoCrash();
  }

  @Test
  @Tag("churn")
  @Tag(Selection.LONG)
  void shortLivedQueuesNeitherFlapReadyNorBlockARoll(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Workload workload = Workload.start(vhost);
    vhost.policy("replies", "pattern: '^reply', mode: all").awaitReady();
    cluster
        .amqp(vhost.name())
        .with(channel -> channel.queueDeclare("reply.standing", false, false, false, null));
    cluster
        .resource()
        .await(
            "warns of transient queues",
            Wait.REACTION,
            status -> {
              status.assertReady();
              assertThat(status.warnings()).anyMatch(warning -> warning.contains("transient"));
            });
    var churned = new AtomicLong();
    var churn = new Background(Duration.ofMillis(20), () -> declareAndDelete(vhost, churned));
    bench.afterwards(churn::stop);

    Wait.throughout(
        "the cluster stays Ready",
        ofSeconds(12),
        () -> cluster.resource().status().assertCurrent(Status::assertReady));
    var turnover = new Turnover(cluster);
    cluster.changeConfig();
    turnover.awaitAllReplaced();

    churn.stop();
    assertThat(churned).as("queues that came and went").hasValueGreaterThan(100);
    workload.verify();
  }

  @Test
  @Tag("flapping")
  @Tag(Selection.LONG)
  void aLinkThatFailsTwiceInARowLosesNothing(Bench bench) {
    Lab.required("to cut a host off");
    Workload workload = Workload.start(bench.vhost());
    String host = Pods.host(new Placement(bench.cluster()).aloneAndAwayFromOperator());

    // Each cut ends about when the brokers notice it, so some do and some don't.
    for (int seconds : List.of(21, 23)) {
      Lab.partition(host);
      Wait.sleep(ofSeconds(seconds));
      Lab.restoreAll();
      Wait.sleep(ofSeconds(2));
    }

    workload.verify();
  }

  @Test
  @Tag("streams")
  @Tag(Selection.LONG)
  void aStreamKeepsItsReplicasThroughALostVolumeAndAScaleDown(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = bench.useUpCluster();
    cluster
        .amqp(vhost.name(), "orders-2")
        .with(
            channel ->
                channel.queueDeclare("log", true, false, false, Map.of("x-queue-type", "stream")));
    vhost.backlog().fill(List.of("log"), 100);

    cluster.pods().loseVolume("orders-2");
    awaitReplicas(vhost);
    cluster.scale(2);
    awaitReplicas(vhost);
  }

  private static void awaitReplicas(Vhost vhost) {
    Cluster cluster = vhost.cluster().awaitWhole();
    Wait.until(
        "each node has the whole stream",
        Wait.RECOVERY,
        () -> {
          JsonNode replicas =
              Json.parse(
                  cluster
                      .pods()
                      .exec(
                          "orders-0",
                          "rabbitmq-streams",
                          "stream_status",
                          "--vhost",
                          vhost.name(),
                          "log",
                          "--formatter",
                          "json")
                      .succeeded());
          assertThat(replicas.findValuesAsText("offset"))
              .as("%s", replicas)
              .hasSameSizeAs(cluster.podNames())
              .containsOnly("99");
        });
  }

  private static void declareAndDelete(Vhost vhost, AtomicLong churned) {
    try {
      vhost
          .cluster()
          .amqp(vhost.name())
          .with(
              channel -> {
                String name = "reply." + UUID.randomUUID();
                channel.queueDeclare(name, false, false, true, Map.of("x-expires", 5000));
                channel.queueDelete(name);
              });
      churned.incrementAndGet();
    } catch (RuntimeException nodeRestarting) {
      Wait.sleep(Duration.ofMillis(200));
    }
  }
}
