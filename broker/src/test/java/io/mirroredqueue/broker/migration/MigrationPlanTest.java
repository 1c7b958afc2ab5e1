package io.mirroredqueue.broker.migration;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static io.mirroredqueue.broker.GivenQueue.quorum;
import static io.mirroredqueue.broker.migration.GivenCandidate.settings;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.migration.Finding.Kind;
import io.mirroredqueue.broker.policy.Twins;
import io.mirroredqueue.broker.snapshot.Migrations;
import io.mirroredqueue.broker.snapshot.Policy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MigrationPlanTest {
  private static final Policy HA = policy("ha", "queues", 5, Map.of("ha-mode", "all"));
  private static final Policy HA_WITH_TTL =
      policy("ha", "queues", 5, Map.of("ha-mode", "all", "queue-mode", "lazy", "max-length", 10));

  @Test
  void aPlainMirroredQueueIsReadyAndNeedsNoPolicy() {
    var plan = plan(cluster(3, queue("q", 0)).policy(HA), new GivenCandidate("q"));

    assertThat(plan.verdicts())
        .singleElement()
        .extracting(Verdict::state)
        .isEqualTo(Verdict.State.Ready);
    assertThat(plan.twins()).isEmpty();
  }

  @Test
  void whatQuorumQueuesCannotDoBlocks() {
    var given =
        cluster(3, queue("q", 0), queue("transient", 0).notDurable(), queue("down", 0).down())
            .policy(HA);

    assertThat(blockers(given, new GivenCandidate("q").withGlobalQos()))
        .containsExactly(Kind.GlobalQos);
    assertThat(blockers(given, new GivenCandidate("q").arguments(Map.of("x-max-priority", 3))))
        .containsExactly(Kind.Priorities);
    assertThat(blockers(given, new GivenCandidate("q").arguments(Map.of("x-expires", 30_000))))
        .containsExactly(Kind.Expires);
    assertThat(blockers(given, new GivenCandidate("q").arguments(Map.of("x-expires", 86_400_000))))
        .isEmpty();
    assertThat(
            blockers(
                given, new GivenCandidate("q").losingOperatorSettings(Map.of("max-length", 5))))
        .containsExactly(Kind.OperatorPolicy);
    assertThat(
            blockers(
                given, new GivenCandidate("q").losingOperatorSettings(Map.of("ha-mode", "all"))))
        .isEmpty();
    assertThat(
            blockers(
                given, new GivenCandidate("q").bytes(9).arguments(Map.of("x-max-length-bytes", 8))))
        .containsExactly(Kind.Full);
    assertThat(blockers(given, new GivenCandidate("transient"))).containsExactly(Kind.Transient);
    assertThat(blockers(given, new GivenCandidate("down"))).containsExactly(Kind.Down);
  }

  @Test
  void anOverflowThatWouldBeginToDropMessagesBlocks() {
    var lenient =
        policy("ha", "queues", 0, Map.of("ha-mode", "all", "overflow", "reject-publish-dlx"));
    var dropping = policy("ha", "queues", 0, Map.of("ha-mode", "all", "overflow", "drop-head"));

    assertThat(blockers(cluster(3, queue("q", 0)).policy(lenient), new GivenCandidate("q")))
        .containsExactly(Kind.Overflow);
    assertThat(
            blockers(
                cluster(3, queue("q", 0)).policy(dropping),
                new GivenCandidate("q").arguments(Map.of("x-overflow", "reject-publish"))))
        .containsExactly(Kind.Overflow);
  }

  @Test
  void theDiskGoesToTheSmallestQueuesFirst() {
    var plan =
        plan(
            cluster(3, queue("big", 0), queue("small", 0)).policy(HA),
            new GivenCandidate("big").bytes(300),
            new GivenCandidate("small").bytes(100));

    assertThat(plan.movable())
        .extracting(verdict -> verdict.queue().name())
        .containsExactly("small");
  }

  @Test
  void aPolicysOtherKeysGoIntoATwinForQuorumQueues() {
    var plan = plan(cluster(3, queue("q", 0)).policy(HA_WITH_TTL), new GivenCandidate("q"));

    assertThat(plan.movable()).hasSize(1);
    assertThat(plan.twins())
        .containsExactly(
            policy("mirroredqueue.io/quorum/ha", "quorum_queues", 5, Map.of("max-length", 10)));
  }

  @Test
  void aLowerPolicyThatWasShadowedStaysShadowed() {
    var lower = policy("ttl", "queues", 0, Map.of("message-ttl", 1));
    var plan =
        plan(
            cluster(3, queue("q", 0).matching("ha", "ttl")).policy(HA).policy(lower),
            new GivenCandidate("q"));

    assertThat(plan.movable()).hasSize(1);
    assertThat(plan.twins())
        .singleElement()
        .satisfies(twin -> assertThat(Twins.behaviour(twin.definition())).isEmpty());
  }

  @Test
  void oneTwinDoesNotReachAnotherPolicysQueues() {
    var higher = policy("vip", "queues", 9, Map.of("ha-mode", "all"));
    var given =
        cluster(3, queue("a", 0).matching("vip", "ha"), queue("b", 0))
            .policy(higher)
            .policy(HA_WITH_TTL);

    var plan = plan(given, new GivenCandidate("a"), new GivenCandidate("b"));

    assertThat(plan.movable()).hasSize(2);
    assertThat(plan.twins()).extracting(Policy::priority).containsExactlyInAnyOrder(9.0, 5.0);
  }

  @Test
  void aTwinThatWouldLimitAnExistingQuorumQueueBlocks() {
    var bystander = quorum("raft", 0, 1, 2).matching("ha").ungoverned();
    var plan =
        plan(cluster(3, queue("q", 0), bystander).policy(HA_WITH_TTL), new GivenCandidate("q"));

    assertThat(plan.twins()).isEmpty();
    assertThat(plan.verdicts().get(0).reasons())
        .singleElement()
        .satisfies(reason -> assertThat(reason.describe()).contains("raft", "max-length=10"));
  }

  @Test
  void aUsersOwnQuorumPolicyIsKeptIfItHasTheSettingsAndBlocksIfNot() {
    var complete =
        policy("mine", "quorum_queues", 9, Map.of("max-length", 10, "delivery-limit", 3));
    var lacking = policy("mine", "quorum_queues", 9, Map.of("delivery-limit", 3));

    var plan =
        plan(
            cluster(3, queue("q", 0).matching("ha", "mine")).policy(HA_WITH_TTL).policy(complete),
            new GivenCandidate("q"));

    assertThat(plan.twins()).isEmpty();
    assertThat(plan.count(Verdict.State.Changed)).isOne();
    assertThat(
            blockers(
                cluster(3, queue("q", 0).matching("ha", "mine"))
                    .policy(HA_WITH_TTL)
                    .policy(lacking),
                new GivenCandidate("q")))
        .containsExactly(Kind.Policy);
  }

  @Test
  void aTwinFollowsItsOriginalAndKeepsItsOwnQuorumKeys() {
    var twin =
        policy(
            "mirroredqueue.io/quorum/ha",
            "quorum_queues",
            0,
            Map.of("message-ttl", 1, "delivery-limit", 3));

    var updated = Twins.outdated(List.of(HA_WITH_TTL, twin));

    assertThat(updated)
        .containsExactly(
            policy(twin.name(), "quorum_queues", 0, Map.of("max-length", 10, "delivery-limit", 3)));
    assertThat(Twins.outdated(List.of(HA_WITH_TTL, updated.get(0)))).isEmpty();
    assertThat(Twins.outdated(List.of(twin))).isEmpty();
    var renamed = policy("renamed", "queues", 0, Map.of("ha-mode", "all", "max-length", 10));
    assertThat(Twins.outdated(List.of(renamed, twin))).isEqualTo(updated);
  }

  @Test
  void queuesThatSendDeadLettersAreSwappedBeforeThoseThatGetThem() {
    var given =
        cluster(3, queue("a", 0), queue("dead", 0), queue("retry", 0), queue("work", 0)).policy(HA);
    var plan =
        plan(
            given,
            new GivenCandidate("a"),
            new GivenCandidate("dead").gettingDeadLetters(),
            new GivenCandidate("retry")
                .arguments(Map.of("x-dead-letter-exchange", "", "x-message-ttl", 5)),
            new GivenCandidate("work").arguments(Map.of("x-dead-letter-exchange", "")));

    assertThat(
            Batches.next(new Migrations.Run("run", 3, List.of()), plan.movable(), Instant.EPOCH)
                .orElseThrow()
                .waves())
        .containsExactly(List.of("retry"), List.of("work"), List.of("dead"), List.of("a"));
  }

  private static List<Kind> blockers(Given given, GivenCandidate candidate) {
    return plan(given, candidate).verdicts().get(0).findings().stream()
        .filter(Finding::blocks)
        .map(Finding::kind)
        .toList();
  }

  private static MigrationPlan plan(Given given, GivenCandidate... candidates) {
    return MigrationPlan.of(
        given.snapshot(),
        new Survey(
            null,
            Stream.of(candidates).map(GivenCandidate::build).toList(),
            List.of(),
            List.of(),
            true,
            1000,
            true));
  }

  private static Policy policy(
      String name, String applyTo, int priority, Map<String, ?> definition) {
    return new Policy("/", name, ".*", applyTo, priority, settings(definition));
  }
}
