package io.mirroredqueue.broker.mirrors;

import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Answers, for the queues of one snapshot, which copies each should have and which it lacks. */
public final class Copies {
  public enum State {
    WHOLE,
    UNSYNCHRONISED,
    SHORT,
    DOWN
  }

  public enum SyncBy {
    BROKER,
    OPERATOR,
    REQUEST
  }

  private final Snapshot snapshot;
  private final Set<PolicyId> paced;

  public Copies(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.paced =
        snapshot.owned().stream()
            .filter(Ownership::paced)
            .map(Ownership::policy)
            .collect(Collectors.toSet());
  }

  /** The copies that a classic queue should have, its leader included. */
  public int wanted(Queue queue) {
    var mirroring = queue.mirroring();
    return mirroring == null ? 1 : mirroring.wanted(snapshot.members());
  }

  public boolean mirrored(Queue queue) {
    return queue.classic() && wanted(queue) > 1;
  }

  /** Durable, and with one copy by design. */
  public boolean unmirrored(Queue queue) {
    return queue.durable() && (queue.classic() ? wanted(queue) == 1 : queue.mirrors().isEmpty());
  }

  public State state(Queue queue) {
    if (queue.down()) {
      return State.DOWN;
    }
    if (!queue.classic()) {
      return State.WHOLE;
    }
    if (missing(queue) > 0) {
      return State.SHORT;
    }
    return placed(queue, queue.fullCopies()) < wanted(queue) ? State.UNSYNCHRONISED : State.WHOLE;
  }

  public int missing(Queue queue) {
    return wanted(queue) - placed(queue, queue.holders());
  }

  /** The queue is as its policy declares, which under manual sync includes unsynchronised. */
  public boolean asDeclared(Queue queue) {
    var state = state(queue);
    return state == State.WHOLE
        || (state == State.UNSYNCHRONISED && syncBy(queue) == SyncBy.REQUEST);
  }

  /** The running queues that still wait for a copy or a sync. */
  public List<Queue> unrestored() {
    return snapshot.queues().stream().filter(queue -> !queue.down() && !asDeclared(queue)).toList();
  }

  public SyncBy syncBy(Queue queue) {
    var mirroring = queue.mirroring();
    if (mirroring != null && mirroring.automatic()) {
      return SyncBy.BROKER;
    }
    var policy = queue.policy();
    return policy != null && paced.contains(new PolicyId(queue.id().vhost(), policy))
        ? SyncBy.OPERATOR
        : SyncBy.REQUEST;
  }

  /** A copy outside a node list does not count, unless the list names no member at all. */
  private int placed(Queue queue, List<String> holders) {
    if (holders.stream().allMatch(queue::allows)
        || snapshot.members().stream().noneMatch(queue::allows)) {
      return holders.size();
    }
    return (int) holders.stream().filter(queue::allows).count();
  }
}
