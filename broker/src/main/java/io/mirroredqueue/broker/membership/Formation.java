package io.mirroredqueue.broker.membership;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;

/** Makes exactly one cluster out of blank nodes, whatever order they start in. */
public final class Formation {
  private Formation() {}

  /** The founder is recorded before it is told, so no restart of the operator can pick a second. */
  public static Optional<Step> found(ClusterFacts facts) {
    if (!facts.roster().members().isEmpty()) {
      return Optional.empty();
    }
    var founder = facts.roster().founder();
    if (founder == null) {
      return facts.those(facts.wanted(), Phase.BLANK).stream()
          .findFirst()
          .map(node -> founding(node).recording(new Roster(node, List.of())));
    }
    return facts.isIn(founder, Phase.BLANK)
        ? Optional.of(founding(founder).ordering(founder, new Command.Found()))
        : Optional.empty();
  }

  /** Nothing else is decided until the roster says what the nodes say. */
  public static Optional<Step> record(ClusterFacts facts, Snapshot snapshot) {
    var members = snapshot.members().stream().sorted(NodeNames.BY_ORDINAL).toList();
    if (members.equals(facts.roster().members())) {
      return Optional.empty();
    }
    return Optional.of(
        Step.waiting(reason(facts), "The members are now " + Wording.some(members))
            .recording(new Roster(null, members)));
  }

  public static Optional<Step> join(ClusterFacts facts, Snapshot snapshot) {
    var newcomers =
        facts.those(facts.wanted(), Phase.BLANK, Phase.RETIRED).stream()
            .filter(node -> !snapshot.members().contains(node))
            .toList();
    // Joining changes the schema, which Mnesia does only while all its members run.
    if (newcomers.isEmpty() || !snapshot.staying().containsAll(snapshot.members())) {
      return Optional.empty();
    }
    var step =
        Step.waiting(reason(facts), "Joining " + Wording.some(newcomers) + " to the cluster");
    for (var node : newcomers) {
      step = step.ordering(node, new Command.Join(snapshot.observer()));
    }
    return Optional.of(step);
  }

  static Reason reason(ClusterFacts facts) {
    return facts.roster().members().size() <= 1 ? Reason.Forming : Reason.Scaling;
  }

  private static Step founding(String node) {
    return Step.waiting(Reason.Forming, "Starting a new cluster on " + node);
  }
}
