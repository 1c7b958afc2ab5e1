package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.upgrade.DeliveryLimits;
import io.mirroredqueue.broker.upgrade.Series;
import io.mirroredqueue.broker.upgrade.Upgrade;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import io.mirroredqueue.operator.status.Events;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Decides when the series in force follows spec.version. Until it does, the pod template stays as
 * it is, since any pod that is evicted would start from it.
 */
final class Upgrader {
  private final KubernetesClient client;
  private final Events events;
  private final Lane lane;

  Upgrader(KubernetesClient client, Events events, Lane lane) {
    this.client = client;
    this.events = events;
    this.lane = lane;
  }

  /** Empty while spec.version is the series in force. */
  static Optional<Upgrade> judge(Cached cached, Internals internals, ClusterFacts facts) {
    var wanted = cached.names().cluster().getSpec().version();
    var owners =
        cached.all(HaPolicy.class).stream()
            .map(policy -> policy.getMetadata().getUid())
            .collect(Collectors.toSet());
    return wanted.equals(internals.series())
        ? Optional.empty()
        : Optional.of(Upgrade.judge(internals.series(), wanted, facts, owners));
  }

  /** Whether policies keep their ha-* keys. */
  static boolean mirroring(Internals internals, Optional<Upgrade> upgrade) {
    return internals.series().equals(Series.MIRRORING)
        && upgrade.filter(Upgrader::goesAhead).isEmpty();
  }

  static Step describe(Upgrade upgrade, String series) {
    if (upgrade instanceof Upgrade.Refused refused) {
      return Step.waiting(
          Progress.Reason.UpgradeRefused,
          "Cannot move to RabbitMQ "
              + series
              + ": "
              + refused.why()
              + ". Until then, other changes to the pods and scaling wait too");
    }
    var detail =
        upgrade instanceof Upgrade.Waiting waiting ? ": waiting for " + waiting.what() : "";
    return Step.waiting(
        Progress.Reason.Upgrading,
        upgrade instanceof Upgrade.Preparing preparing
            ? preparing.what()
            : "Moving to RabbitMQ " + series + detail);
  }

  void reconcile(
      Cached cached,
      Internals internals,
      Optional<Upgrade> upgrade,
      Observation observation,
      BrokerAccess access) {
    var cluster = cached.names().cluster();
    if (upgrade.filter(Upgrade.Allowed.class::isInstance).isPresent()) {
      lane.offer(
          observation,
          () -> {
            internals.recordSeries(client, cluster.getSpec().version());
            events.normal(
                cluster,
                "SeriesChanged",
                "The pods now get RabbitMQ " + cluster.getSpec().version());
          });
      return;
    }
    var snapshot = access.snapshot();
    var features = snapshot.features();
    if (features == null) {
      return;
    }
    var present = features.operatorPolicies();
    var vhosts =
        upgrade.filter(Upgrader::goesAhead).isPresent()
            ? snapshot.vhosts()
            : DeliveryLimits.protectedVhosts(present);
    var missing = DeliveryLimits.missing(vhosts, present);
    var stale = DeliveryLimits.stale(vhosts, present);
    if (!missing.isEmpty() || !stale.isEmpty()) {
      lane.offer(observation, () -> access.call(broker -> keepLimits(broker, missing, stale)));
    }
  }

  private static void keepLimits(
      ManagementClient broker, List<Policy> missing, List<PolicyId> stale) throws IOException {
    for (var policy : missing) {
      broker.putOperatorPolicy(policy);
    }
    for (var policy : stale) {
      broker.deleteOperatorPolicy(policy);
    }
  }

  private static boolean goesAhead(Upgrade upgrade) {
    return upgrade instanceof Upgrade.Preparing || upgrade instanceof Upgrade.Allowed;
  }
}
