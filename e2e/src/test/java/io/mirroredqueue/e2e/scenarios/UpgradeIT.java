package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.migration.Estate;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("upgrades")
@Order(14)
class UpgradeIT {
  @Test
  @Tag("way-out")
  void aHundredQueuesMigrateAndTheClusterGoesToRabbitMq4UnderLoad(Bench bench) {
    Cluster cluster = bench.useUpCluster();
    Vhost vhost = bench.vhost();
    var estate = new Estate(vhost, 100, 200);
    JsonNode template = template(cluster);

    cluster.resource().edit("version: '4.2'");
    assertThat(cluster.resource().awaitStalled("UpgradeRefused", Wait.REACTION).message())
        .contains("100 mirrored queues", "q.000");
    assertThat(template(cluster)).isEqualTo(template);
    cluster.resource().edit("version: '3.13'");

    Status done = estate.migrate().awaitReason("Completed", Wait.RECOVERY);
    Steps.figure("pause for 100 queues with a backlog, in ms", done.count("longestPauseMillis"));
    estate.assertMigrated();
    estate.traffic().awaitFlowing();
    vhost
        .amqp()
        .with(
            channel ->
                channel.queueDeclare(
                    "poison", true, false, false, Map.of("x-queue-type", "quorum")));

    cluster.resource().edit("version: '4.2'");
    assertThat(cluster.resource().awaitReady(Wait.ROLLOUT).at("version").asText())
        .isEqualTo("4.2.5");
    assertThat(disabledFlags(cluster)).containsExactly("khepri_db");
    assertThat(Resource.policy(cluster.namespace(), "two").awaitReady().message())
        .contains("mirroring no longer applies");
    Wait.until(
        "the policy's limit is in force on a migrated queue",
        Wait.REACTION,
        () ->
            assertThat(
                    cluster
                        .api()
                        .get(Management.path("queues", vhost.name(), "q.001"))
                        .at("/effective_policy_definition/max-length")
                        .asInt())
                .isEqualTo(1_000_000));
    vhost
        .amqp()
        .with(
            channel -> {
              channel.queueDeclare("q.000", true, false, false, null);
              channel.confirmSelect();
              channel.basicPublish("", "poison", null, new byte[1]);
              channel.waitForConfirmsOrDie(Wait.REACTION.toMillis());
              var deliveries = new AtomicInteger();
              channel.basicConsume(
                  "poison",
                  false,
                  (tag, delivery) -> {
                    if (deliveries.incrementAndGet() < 30) {
                      channel.basicReject(delivery.getEnvelope().getDeliveryTag(), true);
                    }
                  },
                  tag -> {});
              Wait.until(
                  "a message outlives the default delivery limit",
                  Wait.REACTION,
                  () -> assertThat(deliveries).hasValue(30));
            });

    cluster.resource().edit("version: '3.13'");
    assertThat(cluster.resource().awaitStalled("UpgradeRefused", Wait.REACTION).message())
        .contains("downgraded");
    cluster.resource().edit("version: '4.2', khepri: true");
    cluster.resource().awaitReady(Wait.RECOVERY);
    assertThat(disabledFlags(cluster)).isEmpty();
    cluster.pods().kill("orders-1");
    cluster.awaitWhole();
    estate.verify();
  }

  @Test
  @Tag("upgrade-refused")
  @Tag(Selection.LONG)
  void anUpgradeWaitsForFlagsAndHandMadePoliciesAndCanBeCalledOff(Bench bench) {
    Cluster cluster =
        bench
            .ownCluster()
            .create("pod: {env: [{name: RABBITMQ_FEATURE_FLAGS, value: quorum_queue}]}")
            .awaitWhole();
    Vhost vhost = bench.vhost();
    vhost.setPolicyByHand("theirs", "pattern: nothing, definition: {ha-mode: all}");
    assertThat(cluster.resource().dryRun(Json.fields("version: '4.0'")).errors())
        .contains("3.13 upgrades straight to 4.2");
    Map<String, String> pods = cluster.pods().uids();

    cluster.resource().edit("version: '4.2', image: 'localhost/absent:1'");
    cluster
        .resource()
        .await(
            "names the flags and the policy",
            Wait.REACTION,
            status -> assertThat(status.message()).contains("message_containers", "theirs"));
    cluster.pods().assertUntouchedSince(pods);

    cluster.ctl().run("enable_feature_flag", "all");
    cluster.api().delete(Management.path("policies", vhost.name(), "theirs"));
    cluster.resource().awaitStalled("BootFailed", Wait.RECOVERY);
    cluster.resource().edit("version: '3.13', image: null");
    assertThat(cluster.awaitWhole().resource().status().at("version").asText()).isEqualTo("3.13.7");
  }

  @Test
  @Tag("rabbitmq-4")
  @Tag(Selection.LONG)
  void aNewClusterOnKhepriRollsScalesAndReplacesAVolume(Bench bench) {
    Cluster cluster = bench.ownCluster().create("version: '4.2'").awaitWhole();
    assertThat(disabledFlags(cluster)).isEmpty();
    Vhost vhost = bench.vhost();
    vhost
        .policy("ttl", "pattern: '^classic', mode: all, definition: {message-ttl: 1000}")
        .awaitReady();
    assertThat(vhost.brokerPolicy("ttl").path("definition").toString())
        .contains("message-ttl")
        .doesNotContain("ha-");
    vhost.declareQuorum("a").fill(200);
    vhost.declareQuorum("b").fill(200);
    Traffic traffic = vhost.startTrafficBehindBacklog();
    Runnable whole =
        () -> {
          cluster.awaitWhole();
          Wait.until("both queues have three running replicas", Wait.RECOVERY, vhost::assertCopies);
          traffic.awaitFlowing();
        };

    Map<String, String> pods = cluster.pods().uids();
    cluster.changeConfig();
    cluster.pods().awaitGone(pods.values(), Wait.ROLLOUT);
    whole.run();

    cluster.pods().loseVolume("orders-0");
    whole.run();

    for (int replicas : new int[] {5, 3}) {
      cluster.scale(replicas);
      whole.run();
    }

    pods = cluster.pods().uids();
    pods.keySet().forEach(cluster.pods()::delete);
    cluster.pods().awaitGone(pods.values(), Wait.TEARDOWN);
    whole.run();

    cluster.scale(1);
    cluster.awaitWhole();
    traffic.finish();
  }

  private static JsonNode template(Cluster cluster) {
    return cluster.namespace().get("statefulset/" + Cluster.NAME).at("/spec/template");
  }

  private static List<String> disabledFlags(Cluster cluster) {
    return cluster
        .api()
        .get("feature-flags")
        .valueStream()
        .filter(flag -> !flag.path("state").asText().equals("enabled"))
        .map(flag -> flag.path("name").asText())
        .toList();
  }
}
