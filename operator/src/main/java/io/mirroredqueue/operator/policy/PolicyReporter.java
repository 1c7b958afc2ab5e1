package io.mirroredqueue.operator.policy;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.plan.Restoration;
import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.broker.policy.PolicyPlan.Standing;
import io.mirroredqueue.broker.policy.PolicyReach;
import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.crds.HaPolicyStatus;
import io.mirroredqueue.operator.policy.PolicyReport.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Measures each HaPolicy against one snapshot. */
final class PolicyReporter {
  private static final int LISTED = 10;

  private static final String NO_MIRRORING =
      "mirroring no longer applies on RabbitMQ 4, only the definition does";

  private record Verdict(Reason reason, String message) {}

  private final Snapshot snapshot;
  private final Set<QueueId> justShort;
  private final Copies copies;
  private final PolicyReach reach;
  private final Map<String, List<PolicyId>> owned;
  private final String whyNotApplied;
  private final boolean mirrors;

  PolicyReporter(Snapshot snapshot, Set<QueueId> justShort, String whyNotApplied, boolean mirrors) {
    this.mirrors = mirrors;
    this.snapshot = snapshot;
    this.justShort = justShort;
    this.whyNotApplied = whyNotApplied;
    copies = new Copies(snapshot);
    reach = new PolicyReach(snapshot);
    owned =
        snapshot.owned().stream()
            .collect(
                Collectors.groupingBy(
                    Ownership::owner, Collectors.mapping(Ownership::policy, Collectors.toList())));
  }

  PolicyReport report(HaPolicy policy, Claim claim, Standing standing) {
    var ids = owned.getOrDefault(claim.owner(), List.of());
    var governed = ids.stream().flatMap(id -> reach.governed(id).stream()).toList();
    var winners =
        ids.stream()
            .flatMap(id -> reach.lostTo(id).entrySet().stream())
            .map(
                lost ->
                    new HaPolicyStatus.Winner(
                        Wording.printable(lost.getKey().name()),
                        Wording.printable(lost.getKey().vhost()),
                        lost.getValue()))
            .sorted(
                Comparator.comparingInt((HaPolicyStatus.Winner winner) -> -winner.queues())
                    .thenComparing(HaPolicyStatus.Winner::policy)
                    .thenComparing(HaPolicyStatus.Winner::vhost))
            .toList();
    var states = governed.stream().map(copies::state).toList();
    var queues =
        new HaPolicyStatus.Queues(
            governed.size(),
            Collections.frequency(states, Copies.State.WHOLE),
            Collections.frequency(states, Copies.State.SHORT),
            Collections.frequency(states, Copies.State.UNSYNCHRONISED),
            Collections.frequency(states, Copies.State.DOWN),
            winners.stream().mapToInt(HaPolicyStatus.Winner::queues).sum());
    var unapplied = unapplied(claim, standing);
    var verdict = unapplied.orElseGet(() -> ofQueues(governed, winners, queues.shadowed()));
    boolean passing =
        unapplied.isEmpty()
            && verdict.reason() != Reason.Ready
            && Restoration.passing(snapshot, governed, justShort);
    return new PolicyReport(
        PolicyReport.versionOf(policy),
        verdict.reason(),
        verdict.message(),
        passing,
        queues,
        winners.stream().limit(LISTED).toList(),
        warnings(claim, ids));
  }

  private Optional<Verdict> unapplied(Claim claim, Standing standing) {
    if (standing instanceof Standing.Stalled stalled) {
      return Optional.of(new Verdict(Reason.of(stalled.problem()), stalled.problem().message()));
    }
    if (standing instanceof Standing.Applying) {
      return Optional.of(new Verdict(Reason.Applying, "Not in the broker yet" + whyNotApplied));
    }
    if (standing instanceof Standing.Staged) {
      return Optional.of(
          new Verdict(
              Reason.Applying, "Keeping the old copies until the new ones are synchronised"));
    }
    var missing = claim.missingVhosts(snapshot);
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Verdict(
                Reason.WaitingForVhost,
                "Waiting for vhost "
                    + Wording.printable(Wording.some(missing))
                    + " to be created"));
  }

  private Verdict ofQueues(
      List<Queue> governed, List<HaPolicyStatus.Winner> winners, int shadowed) {
    var down = Restoration.describeDown(governed);
    if (down.isPresent()) {
      return new Verdict(Reason.QueuesDown, down.get());
    }
    var unrestored = governed.stream().filter(queue -> !copies.asDeclared(queue)).toList();
    if (!unrestored.isEmpty()) {
      return new Verdict(Reason.Restoring, Restoration.describe(snapshot, copies, unrestored));
    }
    var lost =
        winners.isEmpty()
            ? ""
            : "; loses "
                + shadowed
                + " to "
                + Wording.some(
                    winners.stream().map(HaPolicyStatus.Winner::policy).distinct().toList());
    return new Verdict(
        Reason.Ready,
        "Governs "
            + Wording.count(governed.size(), "queue")
            + lost
            + (mirrors ? "" : "; " + NO_MIRRORING));
  }

  private List<String> warnings(Claim claim, List<PolicyId> ids) {
    var warnings = new ArrayList<String>();
    var ties =
        ids.stream()
            .flatMap(id -> reach.ties(id).stream())
            .map(PolicyId::toString)
            .sorted()
            .toList();
    if (!ties.isEmpty()) {
      warnings.add(
          "Matches queues at the same priority as "
              + Wording.some(ties)
              + ", so the broker picks the winner arbitrarily: give them different priorities");
    }
    if (!mirrors) {
      warnings.add("Its classic queues have one copy each: " + NO_MIRRORING);
      return warnings;
    }
    var mirroring = claim.mirroring();
    int nodes = snapshot.members().size();
    if (mirroring.mode() == Mirroring.Mode.EXACTLY && mirroring.count() > nodes) {
      warnings.add(
          "count " + mirroring.count() + " is above the number of nodes, so queues get " + nodes);
    }
    if (mirroring.unsafeOnFailure() || mirroring.unsafeOnShutdown()) {
      warnings.add("Promotion \"always\" loses the messages that an unsynchronised mirror lacks");
    }
    return warnings;
  }
}
