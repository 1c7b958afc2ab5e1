package io.mirroredqueue.broker.membership;

import static java.util.Objects.requireNonNull;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Incident;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;

/** A member that comes back blank is forgotten, so that it can join as a new node. */
public final class LostVolumes {
  private LostVolumes() {}

  public static Optional<Step> whileUp(ClusterFacts facts, Snapshot snapshot) {
    var lost = facts.those(snapshot.members(), Phase.BLANK);
    var survivors = snapshot.members().stream().filter(node -> !lost.contains(node)).toList();
    // Only with all survivors up is it certain which queues have no copy left.
    if (lost.isEmpty()
        || !snapshot.running().equals(survivors.stream().sorted(NodeNames.BY_ORDINAL).toList())) {
      return Optional.empty();
    }
    var names = Wording.some(lost);
    var replacing =
        Step.waiting(Reason.Restoring, "Replacing " + names + ", whose volume is empty");
    var orphans = snapshot.queues().stream().filter(queue -> orphaned(queue, lost)).toList();
    if (orphans.stream().anyMatch(queue -> queue.classic() && !queue.mirrors().isEmpty())) {
      return Optional.of(replacing); // A mirror is about to take over.
    }
    var gone = orphans.stream().filter(Queue::durable).map(Queue::id).sorted().toList();
    var incident =
        Incident.of(
            Incident.Kind.VolumeLost,
            occasion(facts, lost),
            "Gives up the messages of "
                + Wording.count(gone.size(), "queue")
                + ", declares them again with their bindings, and rejoins "
                + names
                + ".",
            gone);
    if (gone.isEmpty() || facts.approves(incident)) {
      return Optional.of(replacing.ordering(snapshot.observer(), new Command.Forget(lost, gone)));
    }
    return Optional.of(
        Step.waiting(
                Reason.VolumeLost,
                names
                    + " lost its volume, with the only full copy of "
                    + Wording.some(gone)
                    + ". Restore the volume, or give those messages up: "
                    + incident.howToApprove())
            .asking(incident));
  }

  public static Optional<Step> whileDown(ClusterFacts facts) {
    var members = facts.roster().members();
    var lost = facts.those(members, Phase.BLANK);
    var survivors = facts.those(members, Phase.WAITING, Phase.PAUSED);
    if (lost.isEmpty() || lost.size() + survivors.size() < members.size()) {
      return Optional.empty();
    }
    if (survivors.isEmpty()) {
      return Optional.of(allLost(facts, lost));
    }
    var first = ColdStart.freshest(facts, survivors).node();
    return Optional.of(
        Step.waiting(
                Reason.Restoring,
                "Booting " + first + " without " + Wording.some(lost) + ", whose volume is empty")
            .ordering(first, new Command.BootWithout(lost)));
  }

  private static Step allLost(ClusterFacts facts, List<String> lost) {
    var incident =
        Incident.of(
            Incident.Kind.VolumeLost,
            occasion(facts, lost),
            "Starts a new, empty cluster.",
            List.of());
    return facts.approves(incident)
        ? Step.waiting(Reason.Forming, "Starting anew, as approved").recording(Roster.EMPTY)
        : Step.waiting(
                Reason.VolumeLost,
                "Every volume is empty, though this cluster had data. Restore them, or start anew: "
                    + incident.howToApprove())
            .asking(incident);
  }

  /** A replicated queue may have confirmed a message that only a lost majority had. */
  private static boolean orphaned(Queue queue, List<String> lost) {
    var holders = queue.holders();
    return queue.replicated()
        ? NodeNames.isMajority(holders.stream().filter(lost::contains).count(), holders.size())
        : lost.contains(queue.leader());
  }

  private static List<String> occasion(ClusterFacts facts, List<String> lost) {
    return lost.stream()
        .map(node -> node + "@" + requireNonNull(facts.agents().get(node)).since())
        .toList();
  }
}
