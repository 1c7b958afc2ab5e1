package io.mirroredqueue.broker.membership;

import static java.util.Objects.requireNonNull;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Incident;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A member that comes back blank is forgotten, so that it can join as a new node. */
public final class LostVolumes {
  private LostVolumes() {}

  public static Optional<Step> whileUp(ClusterFacts facts, Snapshot snapshot) {
    var blank = facts.those(snapshot.members(), Phase.BLANK);
    var lost = blank.isEmpty() ? stranded(facts, snapshot) : blank;
    var survivors = snapshot.members().stream().filter(node -> !lost.contains(node)).toList();
    // Only with all survivors up is it certain which queues have no copy left.
    if (lost.isEmpty()
        || !snapshot.running().equals(survivors.stream().sorted(NodeNames.BY_ORDINAL).toList())) {
      return Optional.empty();
    }
    var names = Wording.some(lost);
    var replacing =
        Step.waiting(
            Reason.Restoring,
            blank.isEmpty()
                ? "Removing " + names + " from the cluster"
                : "Replacing " + names + ", whose volume is empty");
    var orphans = snapshot.queues().stream().filter(queue -> orphaned(queue, lost)).toList();
    if (orphans.stream().anyMatch(queue -> queue.classic() && !queue.mirrors().isEmpty())) {
      return Optional.of(replacing); // A mirror is about to take over.
    }
    var gone = orphans.stream().filter(Queue::durable).map(Queue::id).sorted().toList();
    if (blank.isEmpty()) {
      return Optional.of(abandon(facts, snapshot, lost, gone, replacing));
    }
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

  /** Members that are no longer wanted, and cannot start in order to hand over what they hold. */
  private static List<String> stranded(ClusterFacts facts, Snapshot snapshot) {
    return facts.pods().stream()
        .filter(pod -> pod.fault() != null || pod.lostHost() != null)
        .map(PodFacts::name)
        .filter(
            node ->
                snapshot.members().contains(node)
                    && !facts.wanted().contains(node)
                    && !facts.agents().containsKey(node))
        .toList();
  }

  private static Step abandon(
      ClusterFacts facts,
      Snapshot snapshot,
      List<String> nodes,
      List<QueueId> gone,
      Step removing) {
    var names = Wording.some(nodes);
    var incident =
        Incident.of(
            Incident.Kind.VolumeLost,
            nodes.stream().flatMap(node -> facts.pod(node).stream()).map(PodFacts::uid).toList(),
            "Removes "
                + names
                + " without its data, and gives up the messages of "
                + Wording.count(gone.size(), "queue")
                + ". Delete its claim afterwards: that volume cannot join again.",
            gone);
    return facts.approves(incident)
        ? removing.ordering(snapshot.observer(), new Command.Forget(nodes, gone))
        : Step.waiting(
                Reason.ScaleDownBlocked,
                names
                    + " must start once more to leave, and cannot. Let it run, or read status.incident and "
                    + incident.howToApprove())
            .asking(incident);
  }

  public static Optional<Step> whileDown(ClusterFacts facts) {
    var members = membersWhileDown(facts);
    var blank = facts.those(members, Phase.BLANK);
    var survivors = facts.those(members, Phase.WAITING, Phase.PAUSED);
    // A stop just after a removal leaves survivors waiting for a node that will never come.
    var removed =
        survivors.stream()
            .flatMap(node -> requireNonNull(facts.agents().get(node)).waitingFor().stream())
            .distinct()
            .filter(
                node ->
                    !members.contains(node)
                        && !facts.wanted().contains(node)
                        && facts.pod(node).isEmpty());
    var lost = Stream.concat(blank.stream(), removed).toList();
    if (lost.isEmpty()
        || blank.size() + survivors.size() + facts.those(members, Phase.RETIRED).size()
            < members.size()) {
      return Optional.empty();
    }
    if (survivors.isEmpty()) {
      return Optional.of(allLost(facts, blank));
    }
    if (facts.runsOnKhepri()) {
      return NodeNames.isMajority(survivors.size(), members.size())
          ? Optional.empty()
          : Optional.of(
              Step.waiting(
                  Reason.VolumeLost,
                  Wording.some(lost)
                      + " lost the data without which Khepri has no majority. Restore it, or delete the other claims and pods too, to start anew"));
    }
    var first = ColdStart.freshest(facts, survivors).node();
    var boot =
        Step.waiting(
            Reason.Restoring,
            "Booting " + first + " without " + Wording.some(lost) + ", whose volume is empty");
    // A paused node waits for a majority of VMs, which the survivors may not be.
    for (var node : facts.those(survivors, Phase.PAUSED)) {
      boot = node.equals(first) ? boot : boot.ordering(node, new Command.Restart());
    }
    boot = boot.ordering(first, new Command.BootWithout(lost));
    if (!NodeNames.isMajority(blank.size(), members.size())) {
      return Optional.of(boot);
    }
    var incident =
        Incident.of(
            Incident.Kind.VolumeLost,
            occasion(facts, blank),
            "Boots "
                + first
                + " from the data that it had at "
                + Instant.ofEpochMilli(requireNonNull(facts.agents().get(first)).lastInCluster())
                + ". Whatever "
                + Wording.some(blank)
                + " took on after that is lost, in any queue.",
            List.of());
    return Optional.of(
        facts.approves(incident)
            ? boot
            : Step.waiting(
                    Reason.VolumeLost,
                    Wording.some(blank)
                        + " lost their volumes, and as a majority may have run on without "
                        + first
                        + ". Restore them, or read status.incident and "
                        + incident.howToApprove())
                .asking(incident));
  }

  /** The roster misses a node that joined after the operator last looked. */
  private static List<String> membersWhileDown(ClusterFacts facts) {
    var remembered =
        facts.agents().values().stream()
            .filter(agent -> agent.in(Phase.WAITING, Phase.PAUSED))
            .flatMap(agent -> Stream.concat(agent.members().stream(), agent.waitingFor().stream()))
            .filter(node -> facts.isIn(node, Phase.BLANK, Phase.WAITING, Phase.PAUSED));
    return Stream.concat(facts.roster().members().stream(), remembered)
        .distinct()
        .sorted(NodeNames.BY_ORDINAL)
        .toList();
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
                "No volume holds this cluster's data any more. Restore them, or start anew: "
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
