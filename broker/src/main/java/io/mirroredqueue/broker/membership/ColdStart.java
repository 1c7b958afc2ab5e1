package io.mirroredqueue.broker.membership;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Incident;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** While no node runs: says whom the cluster waits for, and boots without them only on consent. */
public final class ColdStart {
  /** Pods of a healthy cold start arrive within this, so nobody is tempted too early. */
  private static final Duration OFFER_AFTER = Duration.ofSeconds(30);

  private ColdStart() {}

  public static Step next(ClusterFacts facts) {
    var members = facts.roster().members();
    var absent = members.stream().filter(node -> !facts.agents().containsKey(node)).toList();
    var waiting = facts.those(members, Phase.WAITING, Phase.PAUSED);
    var usual =
        Absences.explain(facts)
            .orElseGet(() -> Step.waiting(Reason.WaitingForNodes, "Waiting for a node to answer"));
    if (absent.isEmpty()
        || waiting.isEmpty()
        || !facts.those(members, Phase.BOOTING, Phase.RUNNING, Phase.CLOSING).isEmpty()) {
      return usual;
    }
    var why = Absences.of(facts, absent.get(0)).orElse(usual.progress());
    var reason = why.reason().stalled() ? why.reason() : Reason.WaitingForNodes;
    var message = "The cluster cannot start without " + Wording.some(absent) + ". " + why.message();
    var freshest = freshest(facts, waiting);
    if (facts.runsOnKhepri()
        || Instant.ofEpochMilli(freshest.since()).plus(OFFER_AFTER).isAfter(facts.now())) {
      return Step.waiting(reason, message);
    }
    var incident =
        Incident.of(
            Incident.Kind.ForceBoot,
            List.of(absent, freshest.node(), freshest.lastInCluster()),
            "Boots "
                + freshest.node()
                + " without "
                + Wording.some(absent)
                + ". Changes that only they saw are lost, and the queues that they lead stay down until they return. "
                + "Booting erases the mirrors of those queues, so if their volumes are gone for good, delete their claims and pods instead.",
            List.of());
    return facts.approves(incident)
        ? Step.waiting(Reason.WaitingForNodes, "Force-booting " + freshest.node() + ", as approved")
            .ordering(freshest.node(), new Command.ForceBoot())
        : Step.waiting(
                reason,
                message + ". To force a boot, read status.incident and " + incident.howToApprove())
            .asking(incident);
  }

  /** The node that was last part of a working cluster has the newest data. */
  static NodeStatus freshest(ClusterFacts facts, List<String> nodes) {
    return facts.agents().values().stream()
        .filter(agent -> nodes.contains(agent.node()))
        .max(Comparator.comparingLong(NodeStatus::lastInCluster))
        .orElseThrow();
  }
}
