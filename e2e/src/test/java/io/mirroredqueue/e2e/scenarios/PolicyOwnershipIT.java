package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("ownership")
@Order(5)
class PolicyOwnershipIT {
  @Test
  @Tag("policy-drift")
  void aPolicyChangedOrDeletedByHandIsPutBack(Bench bench) {
    Vhost vhost = bench.vhost();
    Resource policy = vhost.policy("ours", "pattern: '.*', mode: all");
    policy.awaitReady();
    JsonNode declared = vhost.brokerPolicy("ours");
    Runnable restored = () -> assertThat(vhost.brokerPolicy("ours")).isEqualTo(declared);
    assertThat(policy.events()).doesNotContain("PolicyRestored");

    vhost.setPolicyByHand("ours", "pattern: '.*', definition: {ha-mode: exactly, ha-params: 1}");
    Wait.until("the edit is undone", Wait.REACTION, restored);
    vhost.cluster().api().delete(Management.path("policies", vhost.name(), "ours"));
    Wait.until("the deletion is undone", Wait.REACTION, restored);

    Wait.until(
        "an event tells of it",
        Wait.REACTION,
        () -> assertThat(policy.events()).contains("PolicyRestored"));
  }

  @Test
  @Tag("foreign-policy")
  void aHandMadePolicyIsTakenOverOnlyOnRequest(Bench bench) {
    Vhost vhost = bench.vhost();
    vhost.setPolicyByHand("theirs", "pattern: '.*', definition: {ha-mode: exactly, ha-params: 2}");
    JsonNode handMade = vhost.brokerPolicy("theirs");

    Resource policy = vhost.policy("theirs", "pattern: '.*', mode: all");
    policy.awaitStalled("ForeignPolicy", Wait.REACTION);
    policy.delete();
    assertThat(vhost.brokerPolicy("theirs")).isEqualTo(handMade);

    vhost.policy("theirs", "pattern: '.*', mode: all").annotate("adopt", "true");
    policy.awaitReady();
    assertThat(vhost.brokerPolicy("theirs").at("/definition/ha-mode").asText()).isEqualTo("all");
  }

  @Test
  @Tag("retain")
  void aRetainedPolicyOutlivesItsResource(Bench bench) {
    Vhost vhost = bench.vhost();
    Resource policy = vhost.policy("kept", "pattern: '.*', mode: all, deletionPolicy: Retain");
    policy.awaitReady();

    policy.delete();

    Wait.throughout(
        "the policy stays",
        Wait.ONE_POLL.plusSeconds(3),
        () ->
            assertThat(vhost.brokerPolicy("kept").at("/definition/ha-mode").asText())
                .isEqualTo("all"));
  }

  @Test
  @Tag("policy-status")
  void statusNamesWinnersTiesAndImpossibleCounts(Bench bench) {
    Vhost vhost = bench.vhost();
    vhost.setPolicyByHand(
        "ttl", "pattern: '^q\\.lost', priority: 9, definition: {message-ttl: 600000}");
    Resource policy = vhost.policy("wide", "pattern: '^q\\.', mode: exactly, count: 5");
    vhost.declare("q.won", 3).want(Wanted.everywhere().under("wide"));
    vhost.declare("q.lost", 2).want(Wanted.unmirrored().under("ttl"));
    vhost.awaitCopies();

    policy.await(
        "accounts for its queues",
        Wait.REACTION,
        status -> {
          status.assertReady();
          assertThat(status.at("synced").asText()).isEqualTo("3/3");
          assertThat(status.count("queues/governed")).as("governed").isEqualTo(3);
          assertThat(status.count("queues/shadowed")).as("shadowed").isEqualTo(2);
          assertThat(status.at("shadowedBy").findValuesAsText("policy")).containsExactly("ttl");
          assertThat(status.warnings())
              .anyMatch(warning -> warning.contains("nodes"))
              .noneMatch(warning -> warning.contains("same priority"));
        });
    vhost
        .cluster()
        .resource()
        .await(
            "accounts for its queues",
            Wait.REACTION,
            status -> {
              assertThat(status.at("synced").asText()).isEqualTo("3/3");
              assertThat(status.count("unmirrored")).as("unmirrored").isEqualTo(2);
            });
    assertThat(policy.namespace().kubectl("get", "hap", "wide"))
        .containsSubsequence(
            "CLUSTER",
            "PATTERN",
            "MODE",
            "SYNC",
            "SYNCED",
            "READY",
            "orders",
            "exactly 5",
            "automatic",
            "3/3",
            "True");

    vhost.policy("rival", "pattern: '^q\\.won', mode: all");
    vhost
        .cluster()
        .amqp(vhost.name())
        .with(channel -> channel.queueDeclare("q.transient", false, false, false, Map.of()));

    policy.await(
        "warns of the tie",
        Wait.REACTION,
        status ->
            assertThat(status.warnings()).anyMatch(warning -> warning.contains("same priority")));
    vhost
        .cluster()
        .resource()
        .await(
            "warns of the transient queue",
            Wait.REACTION,
            status ->
                assertThat(status.warnings()).anyMatch(warning -> warning.contains("transient")));
  }
}
