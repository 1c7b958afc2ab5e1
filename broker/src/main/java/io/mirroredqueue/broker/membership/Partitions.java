package io.mirroredqueue.broker.membership;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.NodeView;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Freezes a cluster whose nodes disagree, and restarts a minority that failed to pause. */
public final class Partitions {
  /** A paused node looks for its peers every second, so by now it should have come back. */
  private static final Duration PAUSED_TOO_LONG = Duration.ofMinutes(1);

  private Partitions() {}

  /** RabbitMQ tries only once to resume, and stays stopped if the link fails again meanwhile. */
  public static Optional<Step> unpause(ClusterFacts facts) {
    return facts.agents().values().stream()
        .filter(agent -> agent.in(NodeStatus.Phase.PAUSED))
        .filter(
            agent ->
                Instant.ofEpochMilli(agent.since()).plus(PAUSED_TOO_LONG).isBefore(facts.now()))
        .findFirst()
        .map(
            agent ->
                Step.waiting(
                        Reason.WaitingForNodes,
                        "Restarting " + agent.node() + ", which stays stopped while its peers run")
                    .ordering(agent.node(), new Command.Restart()));
  }

  public static Optional<Step> heal(ClusterFacts facts, Snapshot snapshot) {
    if (snapshot.agreed()) {
      return Optional.empty();
    }
    var ours = snapshot.node(snapshot.observer()).map(NodeView::sees).orElse(List.of());
    // These answer over a working link, yet run a database of their own.
    var apart =
        snapshot.nodes().stream()
            .filter(node -> node.running() && !ours.contains(node.name()))
            .map(NodeView::name)
            .toList();
    if (!apart.isEmpty()
        && snapshot.nodes().stream().anyMatch(NodeView::partitioned)
        && mayOverrule(snapshot, ours)) {
      var node = apart.get(0);
      return Optional.of(
          Step.waiting(
                  Reason.Partitioned,
                  "Restarting " + node + ", which kept running apart from the majority")
              .ordering(node, new Command.Restart()));
    }
    var silent = ours.stream().filter(node -> snapshot.node(node).isEmpty()).toList();
    if (silent.isEmpty() && apart.isEmpty()) {
      // Views are not taken at one instant, so they differ while a node comes or goes.
      return Absences.explain(facts)
          .or(
              () ->
                  Optional.of(
                      Step.waiting(
                          Reason.Partitioned,
                          "The nodes disagree about the members; restarts are frozen")));
    }
    return Optional.of(
        Step.waiting(
            Reason.Partitioned,
            snapshot.observer()
                + " is cut off from "
                + Wording.some(silent.isEmpty() ? apart : silent)
                + "; restarts and repairs are frozen"));
  }

  /** With every member back and no majority anywhere, the observer's side is as large as any. */
  private static boolean mayOverrule(Snapshot snapshot, List<String> ours) {
    return NodeNames.isMajority(ours.size(), snapshot.members().size())
        || snapshot.running().containsAll(snapshot.members());
  }
}
