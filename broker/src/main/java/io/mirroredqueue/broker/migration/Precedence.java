package io.mirroredqueue.broker.migration;

import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.Optional;
import java.util.Set;

/** Makes rolls and scaling wait for a migration. Repairs and lost volumes do not. */
public final class Precedence {
  private Precedence() {}

  public static Optional<Step> holdBack(ClusterFacts facts, Snapshot snapshot) {
    var migrations = snapshot.migrations();
    // A cluster that has shrunk since is replacing a node, which the migration itself waits for.
    boolean complete =
        migrations.runs().stream().allMatch(run -> run.nodes() <= snapshot.members().size());
    boolean scaling = !Set.copyOf(facts.wanted()).equals(Set.copyOf(snapshot.members()));
    if (!migrations.underWay()
        || !complete
        || !snapshot.staying().containsAll(snapshot.members())) {
      return Optional.empty();
    }
    return scaling || facts.pods().stream().anyMatch(PodFacts::outdated)
        ? Optional.of(
            Step.waiting(
                Progress.Reason.Migrating,
                (scaling ? "Scaling" : "The restart") + " waits for a QueueMigration to end"))
        : Optional.empty();
  }
}
