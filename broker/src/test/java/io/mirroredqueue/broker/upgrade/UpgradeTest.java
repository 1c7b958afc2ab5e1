package io.mirroredqueue.broker.upgrade;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.Given.order;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.snapshot.Features;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class UpgradeTest {
  private static final Policy HA =
      new Policy("/", "ha", "", "queues", 0, Map.of("ha-mode", Json.MAPPER.valueToTree("all")));
  private static final Ownership OURS = new Ownership(HA.id(), "uid", "cluster", false, false, HA);
  private static final Features PREPARED =
      new Features(List.of(), false, DeliveryLimits.missing(List.of("/"), List.of()));

  @Test
  void mirroredQueuesAndDisabledFlagsAreRefusedByName() {
    var given =
        cluster(3, queue("orders", 0).synced(1))
            .features(new Features(List.of("message_containers"), false, List.of()));

    assertThat(up(given))
        .isInstanceOfSatisfying(
            Upgrade.Refused.class,
            refused -> assertThat(refused.why()).contains("orders", "message_containers"));
  }

  @Test
  void khepriOn313AndHandMadeHaPoliciesAreRefused() {
    assertThat(up(cluster(3).features(new Features(List.of(), true, List.of()))))
        .isInstanceOf(Upgrade.Refused.class);
    assertThat(up(cluster(3).features(PREPARED).policy(HA))).isInstanceOf(Upgrade.Refused.class);
  }

  @Test
  void theTemplateChangesOnlyOnceMirrorsAreGoneAndDeliveriesUnlimited() {
    assertThat(up(cluster(3).features(PREPARED).policy(HA).note(OURS)))
        .isInstanceOf(Upgrade.Preparing.class);
    assertThat(up(cluster(3, queue("reply", 0).notDurable().synced(1)).features(PREPARED)))
        .isInstanceOf(Upgrade.Preparing.class);
    assertThat(up(cluster(3))).isInstanceOf(Upgrade.Preparing.class);
    assertThat(up(cluster(3).features(PREPARED).absent(2))).isInstanceOf(Upgrade.Waiting.class);
    assertThat(up(cluster(3).features(PREPARED).migrating())).isInstanceOf(Upgrade.Waiting.class);
    assertThat(up(cluster(3).features(PREPARED).policy(HA.withoutMirroring()).note(OURS)))
        .isInstanceOf(Upgrade.Allowed.class);
  }

  @Test
  void anUpgradeCanBeCalledOffOnlyUntilANodeRunsTheNewSeries() {
    assertThat(Upgrade.judge("4.2", "3.13", cluster(3).withoutImage(2).facts(), Set.of()))
        .isInstanceOf(Upgrade.Allowed.class);
    assertThat(Upgrade.judge("4.2", "3.13", cluster(3).crashing(2).facts(), Set.of()))
        .isInstanceOf(Upgrade.Refused.class);
    assertThat(Upgrade.judge("4.2", "3.13", cluster(3).onRabbitMq4().facts(), Set.of()))
        .isInstanceOf(Upgrade.Refused.class);
    assertThat(Upgrade.judge("4.2", "3.13", cluster(3).absent(0, 1, 2).facts(), Set.of()))
        .isInstanceOf(Upgrade.Refused.class);
  }

  @Test
  void flagsAreEnabledAfterTheRollAndKhepriOnlyOnRequest() {
    var pending = new Features(List.of("rabbitmq_4.2.0"), false, List.of());

    assertThat(cluster(3).features(pending).next().orders()).isEmpty();
    assertThat(cluster(3).onRabbitMq4().features(pending).outdated(0).next().orders()).isEmpty();
    assertThat(cluster(3).onRabbitMq4().features(pending).next().orders())
        .containsExactly(order(0, new Command.EnableFlags(List.of("rabbitmq_4.2.0"))));
    assertThat(cluster(3).onRabbitMq4().next().orders()).isEmpty();
    assertThat(cluster(3).onRabbitMq4().wantingKhepri().next().orders())
        .containsExactly(order(0, new Command.EnableFlags(List.of("khepri_db"))));
  }

  @Test
  void aUsersOperatorPolicyGetsAStandInThatGoesWithIt() {
    var theirs =
        new Policy("/", "cap", "^a", "queues", 3, Map.of("max-length", Json.MAPPER.valueToTree(9)));

    var ours = DeliveryLimits.missing(List.of("/"), List.of(theirs));

    assertThat(ours)
        .hasSize(2)
        .allSatisfy(policy -> assertThat(policy.definition()).containsKey("delivery-limit"));
    assertThat(ours.get(1).priority()).isGreaterThan(3);
    assertThat(ours.get(1).definition()).containsKey("max-length");
    assertThat(DeliveryLimits.stale(List.of("/"), ours)).containsExactly(ours.get(1).id());
  }

  @Test
  void aClassicQueueOnRabbitMq4BlocksAScaleDownByName() {
    var progress =
        cluster(3, queue("pinned", 2).unmirrored()).onRabbitMq4().replicas(2).next().progress();

    assertThat(progress.reason()).isEqualTo(Progress.Reason.ScaleDownBlocked);
    assertThat(progress.message()).contains("pinned");
  }

  private static Upgrade up(Given given) {
    return Upgrade.judge("3.13", "4.2", given.facts(), Set.of("uid"));
  }
}
