package io.mirroredqueue.broker.upgrade;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;

/**
 * Enables feature flags on RabbitMQ 4. None can be disabled again, so every node must be current
 * first.
 */
public final class Flags {
  private Flags() {}

  /** Call only while the cluster is otherwise ready. */
  public static Optional<Step> enable(ClusterFacts facts, Snapshot snapshot) {
    var features = snapshot.features();
    var versions = facts.agents().values().stream().map(NodeStatus::version).distinct().toList();
    if (features == null || versions.size() != 1 || facts.canMirror()) {
      return Optional.empty();
    }
    var flags =
        features.disabledFlags().isEmpty() && facts.khepri() && !features.khepri()
            ? List.of("khepri_db")
            : features.disabledFlags();
    return flags.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Step.waiting(
                    Progress.Reason.Upgrading, "Enabling the feature flags " + Wording.some(flags))
                .ordering(snapshot.observer(), new Command.EnableFlags(flags)));
  }
}
