package io.mirroredqueue.broker.restart;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.Optional;

/** Replaces outdated pods, one at a time. */
public final class Roll {
  private Roll() {}

  /** A pod that cannot run holds no live copy, and its replacement is the only cure. */
  public static Optional<Step> brokenFirst(ClusterFacts facts) {
    // Until the new revision is seen to boot, an old pod that merely crashed is better off as it
    // is.
    if (facts.pods().stream()
        .anyMatch(
            pod ->
                !pod.outdated()
                    && pod.lostHost() == null
                    && (pod.fault() != null
                        || !facts.agents().containsKey(pod.name())
                        || facts.isIn(
                            pod.name(), NodeStatus.Phase.BOOTING, NodeStatus.Phase.FOREIGN)))) {
      return Optional.empty();
    }
    return facts.pods().stream()
        .filter(
            pod ->
                pod.outdated()
                    && !pod.terminating()
                    && (pod.fault() != null
                        || facts.isIn(pod.name(), NodeStatus.Phase.FOREIGN)
                        || aloneInNotBooting(facts, pod)))
        .filter(pod -> !facts.isIn(pod.name(), NodeStatus.Phase.RUNNING))
        .findFirst()
        .map(
            pod ->
                Step.waiting(
                        Reason.Restarting,
                        "Replacing " + pod.name() + ", which is outdated and cannot start")
                    .restarting(pod.name()));
  }

  /** Covers a revision whose boot hangs instead of failing. */
  private static boolean aloneInNotBooting(ClusterFacts facts, PodFacts pod) {
    var snapshot = facts.snapshot();
    var others = facts.expected().stream().filter(node -> !node.equals(pod.name())).toList();
    return snapshot != null
        && facts.isIn(pod.name(), NodeStatus.Phase.BOOTING)
        && snapshot.members().contains(pod.name())
        && snapshot.running().equals(others);
  }

  /** Call only while every member runs and every mirrored queue is as declared. */
  public static Optional<Step> next(ClusterFacts facts, Snapshot snapshot) {
    var outdated =
        facts.pods().stream()
            .filter(PodFacts::outdated)
            .map(PodFacts::name)
            .sorted(NodeNames.BY_ORDINAL.reversed())
            .toList();
    if (outdated.isEmpty()) {
      return Optional.empty();
    }
    var node = outdated.get(0);
    var left = " (" + Wording.count(outdated.size(), "pod") + " to go)";
    var verdict = StopRule.mayStop(snapshot, node);
    if (verdict instanceof StopVerdict.Blocked blocked) {
      return Optional.of(
          Step.waiting(
                  Reason.Restarting, "Waiting to restart " + node + ": " + blocked.explain() + left)
              .needing(blocked.needed()));
    }
    var offline = ((StopVerdict.Allowed) verdict).offlineMeanwhile();
    var note = offline.isEmpty() ? "" : "; offline meanwhile: " + Wording.some(offline);
    return Optional.of(
        Step.waiting(Reason.Restarting, "Restarting " + node + left + note).restarting(node));
  }
}
