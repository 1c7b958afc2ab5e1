package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the broker itself routes to a queue while that queue is migrated. */
@Scenarios
@Tag("migrations")
@Order(7)
class MigrationRoutingIT {
  private static final int COUNT = 4000;
  private static final String EXCHANGE = "flow";

  @Test
  @Tag("migration-dead-letters")
  void deadLettersAreCaught(Bench bench) {
    Vhost vhost = bench.vhost();
    List<String> targets = bindTargets(vhost);

    migrateUnderFlow(vhost, vhost, targets);

    targets.forEach(target -> vhost.awaitDepth(target, COUNT));
    assertEveryId(vhost, targets);
  }

  @Test
  @Tag("migration-federation")
  @Tag(Selection.LONG)
  void federatedMessagesAreCaught(Bench bench) {
    Cluster cluster = bench.ownCluster().create("plugins: [rabbitmq_federation]").awaitWhole();
    Vhost upstream = bench.vhost("upstream");
    Vhost vhost = bench.vhost();
    upstream.amqp().with(channel -> channel.exchangeDeclare(EXCHANGE, "fanout", true));
    List<String> targets = bindTargets(vhost);
    cluster
        .api()
        .put(
            Management.path("parameters", "federation-upstream", vhost.name(), "up"),
            "value: {uri: 'amqp:///upstream', reconnect-delay: 1}");
    vhost.setPolicyByHand(
        "federate",
        "pattern: '^flow$', apply-to: exchanges, definition: {federation-upstream: up}");
    Wait.until(
        "the link has bound its queue",
        Wait.REACTION,
        () ->
            assertThat(
                    cluster
                        .api()
                        .get(
                            Management.path(
                                "exchanges", "upstream", EXCHANGE, "bindings", "source")))
                .isNotEmpty());

    migrateUnderFlow(upstream, vhost, targets);

    // Not the depth: a link that reconnects sends again what was not confirmed.
    assertEveryId(vhost, targets);
  }

  private static List<String> bindTargets(Vhost vhost) {
    vhost.policy("all", "pattern: '.*', mode: all").awaitReady();
    List<String> targets = vhost.declare("target", 3).names();
    vhost
        .amqp()
        .with(
            channel -> {
              channel.exchangeDeclare(EXCHANGE, "fanout", true);
              for (String target : targets) {
                channel.queueBind(target, EXCHANGE, "");
              }
            });
    return targets;
  }

  private static void migrateUnderFlow(Vhost source, Vhost vhost, List<String> targets) {
    startFlow(source);
    Wait.until(
        "messages flow", Wait.REACTION, () -> assertThat(vhost.depth(targets.get(0))).isPositive());

    vhost
        .migration("targets", "pattern: '^target', execute: true")
        .awaitReason("Completed", Wait.RECOVERY);

    assertThat(source.depth("timer"))
        .as("messages still to expire, so that the pause fell into the flow")
        .isPositive();
    assertThat(vhost.types()).containsEntry(targets.get(0), "quorum");
    source.awaitDepth("timer", 0);
  }

  /** One message expires into the exchange every 4 ms, from before the pause until after it. */
  private static void startFlow(Vhost vhost) {
    vhost
        .amqp()
        .with(
            channel -> {
              channel.queueDeclare(
                  "timer", true, false, false, Map.of("x-dead-letter-exchange", EXCHANGE));
              channel.confirmSelect();
              long start = System.currentTimeMillis() + 3000;
              for (int i = 0; i < COUNT; i++) {
                long ttl = Math.max(0, start + 4L * i - System.currentTimeMillis());
                var properties =
                    new AMQP.BasicProperties.Builder()
                        .deliveryMode(2)
                        .messageId(Integer.toString(i))
                        .expiration(Long.toString(ttl));
                channel.basicPublish("", "timer", properties.build(), new byte[1]);
              }
              channel.waitForConfirmsOrDie(Wait.REACTION.toMillis());
            });
  }

  private static void assertEveryId(Vhost vhost, List<String> targets) {
    vhost
        .amqp()
        .with(
            channel -> {
              for (String target : targets) {
                Set<String> ids = ConcurrentHashMap.newKeySet();
                channel.basicConsume(
                    target,
                    true,
                    (tag, delivery) -> ids.add(delivery.getProperties().getMessageId()),
                    tag -> {});
                Wait.quietlyUntil(
                    target + " has every id",
                    Wait.REACTION,
                    () -> assertThat(ids.size()).isEqualTo(COUNT));
              }
            });
  }
}
