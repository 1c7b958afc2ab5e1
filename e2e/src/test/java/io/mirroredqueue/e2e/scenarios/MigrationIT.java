package io.mirroredqueue.e2e.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.GetResponse;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Plugin;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.traffic.Amqp;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.io.IOException;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("migrations")
@Order(7)
class MigrationIT {
  private static final AMQP.BasicProperties PERSISTENT =
      new AMQP.BasicProperties.Builder().deliveryMode(2).build();

  @Test
  @Tag("migration-plan")
  void aPlanJudgesEachQueueAndChangesNothing(Bench bench) throws IOException, TimeoutException {
    Vhost vhost = bench.vhost();
    vhost.policy("two", "pattern: '.*', mode: exactly, count: 2").awaitReady();
    Channel channel = vhost.amqp().open(Wait.REACTION);
    bench.afterwards(() -> Amqp.hangUp(channel));
    for (String queue : List.of("plain", "celery", "sole", "dead", "expiring")) {
      channel.queueDeclare(queue, true, false, false, null);
    }
    channel.queueDeclare("transient", false, false, false, null);
    channel.queueDeclare("auto", true, false, true, null);
    channel.queueDeclare("exclusive", false, true, false, null);
    channel.queueDeclare("priority", true, false, false, Map.of("x-max-priority", 5));
    channel.queueDeclare("lazy", true, false, false, Map.of("x-queue-mode", "lazy"));
    channel.queueDeclare(
        "capped",
        true,
        false,
        false,
        Map.of(
            "x-overflow",
            "reject-publish-dlx",
            "x-dead-letter-exchange",
            "",
            "x-dead-letter-routing-key",
            "dead"));
    channel.basicPublish(
        "",
        "expiring",
        new AMQP.BasicProperties.Builder().expiration("600000").build(),
        new byte[1]);
    channel.basicConsume("sole", false, "", false, true, null, new DefaultConsumer(channel));
    Channel limited = channel.getConnection().createChannel();
    limited.basicQos(10, true);
    limited.basicConsume("celery", new DefaultConsumer(limited));

    Map<String, String> expected =
        Map.ofEntries(
            Map.entry("plain", "Ready []"),
            Map.entry("celery", "Blocked [GlobalQos]"),
            Map.entry("sole", "Blocked [ExclusiveConsumer]"),
            Map.entry("transient", "Blocked [Transient]"),
            Map.entry("auto", "Blocked [AutoDelete]"),
            Map.entry("exclusive", "Blocked [Exclusive]"),
            Map.entry("priority", "Blocked [Priorities]"),
            Map.entry("lazy", "Changed [Arguments]"),
            Map.entry("capped", "Changed [Overflow]"),
            Map.entry("dead", "Changed [DeadLetters]"),
            Map.entry("expiring", "Changed [MessageTtl]"));
    var plugin = new Plugin(vhost.cluster().namespace());
    Wait.until(
        "the plugin gives each queue its verdict",
        Wait.REACTION,
        () ->
            assertThat(
                    Json.parse(
                            plugin
                                .run("plan", "orders", "--vhost", vhost.name(), "-o", "json")
                                .output())
                        .path("queues")
                        .valueStream()
                        .collect(
                            Collectors.toMap(
                                row -> row.path("name").asText(),
                                row ->
                                    row.path("verdict").asText()
                                        + " "
                                        + row.path("reasons").findValuesAsText("kind"))))
                .isEqualTo(expected));

    Resource migration = vhost.migration("look", "pattern: ''");
    Status status = migration.awaitReady();
    assertThat(status.message())
        .startsWith("1 ready, 4 ready with a change, 6 blocked")
        .contains("auto");
    assertThat(status.at("plan").toString()).contains("global=false");
    assertThat(plugin.run("plan", "look").output())
        .contains("celery", "global=false", status.message());
    assertThat(vhost.types()).hasSameSizeAs(expected).doesNotContainValue("quorum");
    assertThat(channel.isOpen()).as("the client is still connected").isTrue();

    migration.edit("pattern: '('");
    assertThat(migration.awaitStalled("InvalidPattern", Wait.REACTION).message())
        .contains("missing )");

    migration.edit("pattern: '', execute: true");
    assertThat(migration.awaitReason("Completed", Wait.RECOVERY).message())
        .startsWith("Migrated 5 queues");
    assertThat(vhost.types())
        .containsEntry("capped", "quorum")
        .containsEntry("celery", "classic")
        .containsEntry("priority", "classic");
  }

  @Test
  @Tag("migration-fidelity")
  void messagesSettingsAndDeclarationsSurvive(Bench bench) {
    Vhost vhost = bench.vhost("migrated/ü %");
    Vhost other = bench.vhost("bystander");
    Management api = vhost.cluster().api();
    String limits = Management.path("vhost-limits", vhost.name());
    api.put(limits + "/max-connections", "value: 77");
    Resource policy =
        vhost.policy(
            "limits",
            "pattern: '^work', mode: all, definition: {max-length: 3, dead-letter-exchange: '', dead-letter-routing-key: overflow}");
    policy.awaitReady();
    var properties =
        new AMQP.BasicProperties.Builder()
            .deliveryMode(2)
            .contentType("text/plain")
            .correlationId("c")
            .replyTo("r")
            .expiration("900000")
            .priority(3)
            .timestamp(Date.from(Instant.ofEpochSecond(1000)))
            .headers(Map.of("tenant", 7))
            .build();
    Amqp.Work declare =
        channel -> {
          channel.queueDeclare("work é", true, false, false, null);
          channel.queueDeclare("overflow", true, false, false, Map.of("x-queue-mode", "lazy"));
          channel.queueDeclare(
              "typed",
              true,
              false,
              false,
              Map.of("x-queue-type", "classic", "x-message-ttl", 900_000));
          channel.queueDeclare("stays", true, false, false, null);
        };
    vhost.amqp().with(declare);
    vhost
        .amqp()
        .with(
            channel -> {
              channel.exchangeDeclare("fleeting", "topic", true, true, null);
              channel.queueBind("work é", "fleeting", "order.*");
              channel.confirmSelect();
              channel.basicPublish("fleeting", "order.new", properties, "first".getBytes(UTF_8));
              channel.waitForConfirmsOrDie(Wait.REACTION.toMillis());
            });
    Traffic unaffected = other.startTraffic(other.declare("q", 2));

    vhost
        .migration("some", "pattern: '^(?!stays)', execute: true")
        .awaitReason("Completed", Wait.RECOVERY);

    assertThat(unaffected.finish().stall().lastTrouble())
        .as("what another vhost's publisher noticed")
        .isEmpty();
    assertThat(vhost.types())
        .isEqualTo(
            Map.of(
                "work é", "quorum", "overflow", "quorum", "typed", "quorum", "stays", "classic"));
    assertThat(api.get(limits).at("/0/value/max-connections").asInt()).isEqualTo(77);
    vhost.amqp().with(declare);
    vhost
        .amqp()
        .with(
            channel -> {
              GetResponse moved = channel.basicGet("work é", true);
              assertThat(moved.getBody()).asString(UTF_8).isEqualTo("first");
              assertThat(moved.getEnvelope().getExchange()).isEqualTo("fleeting");
              assertThat(moved.getEnvelope().getRoutingKey()).isEqualTo("order.new");
              assertThat(moved.getProps().getHeaders()).containsEntry("tenant", 7);
              assertThat(moved.getProps().builder().headers(null).build())
                  .isEqualTo(properties.builder().headers(null).build());
              for (int i = 0; i < 5; i++) {
                channel.basicPublish("fleeting", "order.more", PERSISTENT, new byte[1]);
              }
            });
    vhost.awaitDepth("overflow", 2);
    policy.edit("definition: {max-length: 1}");
    vhost.awaitDepth("overflow", 4);

    vhost.create(); // As an import or a tool that owns the vhost would, with no default type.
    vhost.cluster().pods().kill("orders-0");
    vhost.cluster().awaitWhole();
    vhost.cluster().amqp(vhost.name(), "orders-0").with(declare);
  }
}
