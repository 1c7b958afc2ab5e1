package io.mirroredqueue.broker.plan;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.mirrors.Replicas;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Holds a cluster back from Ready, and from its next restart, until its queues are as declared. */
public final class Restoration {
  private Restoration() {}

  static Optional<Step> pending(ClusterFacts facts, Snapshot snapshot) {
    var copies = new Copies(snapshot);
    // Where short-lived queues come and go all the time, one is always being declared or deleted.
    var unrestored =
        copies.unrestored().stream()
            .filter(queue -> !queue.shortLived() || !facts.justShort().contains(queue.id()))
            .toList();
    if (!unrestored.isEmpty()) {
      return Optional.of(Step.waiting(Reason.Restoring, describe(snapshot, copies, unrestored)));
    }
    var lacking = Replicas.lacking(snapshot, facts.wanted()).stream().map(Queue::id).toList();
    return lacking.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Step.waiting(Reason.Restoring, "Adding replicas to " + Wording.some(lacking))
                .working(snapshot, Replicas.grow(snapshot, facts.wanted())));
  }

  static Optional<Step> down(Snapshot snapshot) {
    return describeDown(snapshot.queues())
        .map(message -> Step.waiting(Reason.QueuesDown, message + "; the leader's log says why"));
  }

  public static Optional<String> describeDown(List<Queue> queues) {
    var down = queues.stream().filter(Queue::down).toList();
    var leaders = down.stream().map(Queue::leader).distinct().sorted().toList();
    return down.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Wording.count(down.size(), "queue")
                + " down on "
                + Wording.some(leaders)
                + ": "
                + Wording.some(down.stream().map(Queue::id).toList()));
  }

  public static String describe(Snapshot snapshot, Copies copies, List<Queue> unrestored) {
    var lacking =
        unrestored.stream().filter(queue -> copies.missing(queue) > 0).map(Queue::id).toList();
    var targets =
        unrestored.stream()
            .flatMap(queue -> queue.unsynced().stream())
            .distinct()
            .sorted()
            .toList();
    var work =
        lacking.isEmpty()
            ? "Syncing "
                + Wording.count(unrestored.size(), "queue")
                + " to "
                + Wording.some(targets)
            : "Restoring mirrors of " + Wording.some(lacking);
    return work + heldByAlarm(snapshot);
  }

  public static String heldByAlarm(Snapshot snapshot) {
    return snapshot.alarms().isEmpty()
        ? ""
        : ": held until the memory or disk alarm on "
            + Wording.some(snapshot.alarms())
            + " clears. Consume the backlog, or raise the limit there for now with rabbitmqctl";
  }

  /**
   * Only queues that are being declared, deleted or moved are amiss. That is no reason for a status
   * that says ready to flap, though it is no reason to become ready either.
   */
  public static boolean passing(Snapshot snapshot, List<Queue> queues, Set<QueueId> justShort) {
    var copies = new Copies(snapshot);
    var shifting = snapshot.shifting();
    return snapshot.staying().size() == snapshot.members().size()
        && snapshot.alarms().isEmpty()
        && queues.stream()
            .allMatch(
                queue ->
                    copies.asDeclared(queue)
                        || justShort.contains(queue.id())
                        || shifting.contains(queue.id()));
  }
}
