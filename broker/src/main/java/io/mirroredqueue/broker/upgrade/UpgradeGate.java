package io.mirroredqueue.broker.upgrade;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.Features;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The checks behind {@link Upgrade}. */
final class UpgradeGate {
  private UpgradeGate() {}

  static Upgrade judge(String from, String to, ClusterFacts facts, Set<String> owners) {
    var snapshot = facts.snapshot();
    if (to.equals(Series.MIRRORING)) {
      return back(from, facts);
    }
    if (facts.pods().isEmpty()) {
      return new Upgrade.Refused(
          "a stopped cluster cannot be checked. Start it on " + from + " first");
    }
    if (snapshot == null) {
      return new Upgrade.Waiting("a node to run");
    }
    var features = snapshot.features();
    if (features == null) {
      return new Upgrade.Refused(
          "its nodes run an older node image. Set spec.version back until they have this release's");
    }
    var objections = objections(snapshot, features, owners);
    if (!objections.isEmpty()) {
      return new Upgrade.Refused(String.join(". Also, ", objections));
    }
    if (snapshot.migrations().underWay()) {
      return new Upgrade.Waiting("a QueueMigration to end");
    }
    if (!snapshot.agreed()
        || !snapshot.members().stream()
            .allMatch(
                node ->
                    snapshot.staying().contains(node)
                        || facts.isIn(node, NodeStatus.Phase.FOREIGN))) {
      return new Upgrade.Waiting("every node to run");
    }
    var mirroring = snapshot.policies().stream().filter(Policy::mirrors).map(Policy::id).toList();
    if (!mirroring.isEmpty()) {
      return new Upgrade.Preparing("Taking the ha-* keys out of " + Wording.some(mirroring));
    }
    if (snapshot.queues().stream()
        .anyMatch(queue -> queue.classic() && !queue.mirrors().isEmpty())) {
      return new Upgrade.Preparing("Stopping the last mirrors");
    }
    return DeliveryLimits.missing(snapshot.vhosts(), features.operatorPolicies()).isEmpty()
        ? new Upgrade.Allowed()
        : new Upgrade.Preparing("Lifting RabbitMQ 4's default delivery limit");
  }

  /** A roll whose first pod never got its image can be called off. */
  private static Upgrade back(String from, ClusterFacts facts) {
    // A pod that does not answer may have started from the new image, and marked its volume.
    boolean accountedFor =
        facts.expected().stream()
            .allMatch(
                node ->
                    facts.agents().containsKey(node)
                        || facts
                            .pod(node)
                            .map(PodFacts::fault)
                            .filter(PodFacts.Fault::imageMissing)
                            .isPresent());
    return facts.snapshot() != null && facts.canMirror() && accountedFor
        ? new Upgrade.Allowed()
        : new Upgrade.Refused(
            "RabbitMQ cannot be downgraded once a node may have started on "
                + from
                + ". Set spec.version back to \""
                + from
                + "\"");
  }

  private static List<String> objections(Snapshot snapshot, Features features, Set<String> owners) {
    var objections = new ArrayList<String>();
    var copies = new Copies(snapshot);
    var mirrored =
        snapshot.queues().stream()
            .filter(queue -> copies.mirrored(queue) && !queue.shortLived())
            .map(Queue::id)
            .toList();
    if (!mirrored.isEmpty()) {
      objections.add(
          "RabbitMQ 4 would leave "
              + Wording.count(mirrored.size(), "mirrored queue")
              + " with one copy: "
              + Wording.some(mirrored)
              + ". Run a QueueMigration, or take them out of their policy");
    }
    var ours =
        snapshot.owned().stream()
            .filter(note -> owners.contains(note.owner()))
            .map(Ownership::policy)
            .collect(Collectors.toSet());
    var foreign =
        Stream.concat(
                snapshot.policies().stream().filter(policy -> !ours.contains(policy.id())),
                features.operatorPolicies().stream())
            .filter(Policy::mirrors)
            .map(Policy::id)
            .toList();
    if (!foreign.isEmpty()) {
      objections.add(
          "no HaPolicy manages "
              + Wording.some(foreign)
              + ", whose ha-* keys RabbitMQ 4 refuses. Clear it, or adopt it with an HaPolicy");
    }
    if (features.khepri()) {
      objections.add(
          "khepri_db was enabled on 3.13, and no later series can read that. Move to a new cluster");
    } else if (!features.disabledFlags().isEmpty()) {
      objections.add(
          "these feature flags are off: "
              + String.join(", ", features.disabledFlags())
              + ". Enable each with rabbitmqctl enable_feature_flag");
    }
    return objections;
  }
}
