package io.mirroredqueue.broker.mirrors;

import io.mirroredqueue.broker.mirrors.Copies.SyncBy;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.NodeView;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Gives each mirrored queue exactly its wanted copies, one queue at a time. */
public final class Repair {
  /** Bounds one round, not the total: the next snapshot shows what is left. */
  private static final int UNMETERED_PER_ROUND = 200;

  private final Snapshot snapshot;
  private final Copies copies;
  private final Set<QueueId> urgent;
  private final Placement placement;
  private final Placement onHeldNodes;
  private final boolean nobodyStopping;

  private Repair(Snapshot snapshot, Set<QueueId> urgent) {
    this.snapshot = snapshot;
    this.copies = new Copies(snapshot);
    this.urgent = urgent;
    this.placement = new Placement(snapshot, snapshot.staying());
    this.onHeldNodes =
        new Placement(
            snapshot,
            snapshot.nodes().stream()
                .filter(
                    node -> node.running() && node.stopping() == Stopping.HOLDING && !node.closed())
                .map(NodeView::name)
                .toList());
    this.nobodyStopping = snapshot.staying().size() == snapshot.running().size();
  }

  /**
   * The tasks to begin now.
   *
   * @param urgent queues whose copies a stop waits for: they go first, and sync even under manual
   * @param scope the queues to look at
   */
  public static List<Task> plan(
      Snapshot snapshot, int maxConcurrent, Set<QueueId> urgent, Predicate<QueueId> scope) {
    // A new mirror costs memory and disk on two nodes, which is what an alarm says they lack.
    if (!snapshot.agreed() || !snapshot.alarms().isEmpty()) {
      return List.of();
    }
    return new Repair(snapshot, urgent).tasks(maxConcurrent, scope);
  }

  private List<Task> tasks(int maxConcurrent, Predicate<QueueId> scope) {
    var busy = snapshot.busy();
    long metered =
        maxConcurrent
            - snapshot.queues().stream()
                .filter(queue -> busy.contains(queue.id()) && copies.syncBy(queue) != SyncBy.BROKER)
                .count();
    int unmetered = UNMETERED_PER_ROUND - busy.size();
    var leastProtectedFirst =
        snapshot.queues().stream()
            .filter(queue -> queue.classic() && queue.mirroring() != null && !queue.down())
            .filter(queue -> !busy.contains(queue.id()) && scope.test(queue.id()))
            .sorted(
                Comparator.comparing((Queue queue) -> !urgent.contains(queue.id()))
                    .thenComparing(queue -> queue.synced().size()))
            .toList();
    var tasks = new ArrayList<Task>();
    for (var queue : leastProtectedFirst) {
      var task = next(queue);
      if (task.isPresent() && (weSync(queue, task.get()) ? metered-- : unmetered--) > 0) {
        tasks.add(task.get());
      }
    }
    return tasks;
  }

  private Optional<Task> next(Queue queue) {
    // A full copy outside the policy's nodes can go only when those inside are full.
    boolean misplaced = !queue.synced().stream().allMatch(queue::allows);
    boolean sync =
        copies.syncBy(queue) != SyncBy.REQUEST || urgent.contains(queue.id()) || misplaced;
    var additions = placement.pick(queue, copies.missing(queue));
    if (additions.isEmpty() && queue.mirrors().isEmpty() && urgent.contains(queue.id())) {
      // Held nodes that may mirror only to each other would otherwise wait for each other.
      additions = onHeldNodes.pick(queue, Math.min(1, copies.missing(queue)));
    }
    if (!additions.isEmpty()) {
      // Left empty, a mirror that the policy may promote would turn an outage into a loss.
      return Optional.of(
          new Task.AddMirrors(queue.id(), additions, sync || mayPromoteUnsynced(queue)));
    }
    var shedding = nobodyStopping ? shed(queue) : Optional.<Task>empty();
    if (shedding.isPresent() || !sync || queue.unsynced().isEmpty()) {
      return shedding;
    }
    return Optional.of(new Task.Sync(queue.id()));
  }

  /** Removes a copy that the policy has no use for, but no full one that is still needed. */
  private Optional<Task> shed(Queue queue) {
    if (copies.missing(queue) > 0 || queue.holders().size() <= copies.wanted(queue)) {
      return Optional.empty();
    }
    boolean whole = copies.state(queue) == Copies.State.WHOLE;
    var misplaced = queue.mirrors().stream().filter(node -> !queue.allows(node)).toList();
    if (misplaced.isEmpty() && !queue.allows(queue.leader())) {
      return whole ? Optional.of(placement.move(queue, queue.synced().get(0))) : Optional.empty();
    }
    var spare = misplaced.isEmpty() ? queue.mirrors() : misplaced;
    var unsynced = spare.stream().filter(node -> !queue.synced().contains(node)).toList();
    var droppable = unsynced.isEmpty() && whole ? spare : unsynced;
    return droppable.stream()
        .reduce((older, newer) -> newer)
        .map(node -> new Task.DropMirror(queue.id(), node, queue.fullCopies()));
  }

  private boolean weSync(Queue queue, Task task) {
    boolean syncs =
        task instanceof Task.Sync || (task instanceof Task.AddMirrors add && add.sync());
    return syncs && copies.syncBy(queue) != SyncBy.BROKER;
  }

  private static boolean mayPromoteUnsynced(Queue queue) {
    var mirroring = queue.mirroring();
    return mirroring != null && (mirroring.unsafeOnFailure() || mirroring.unsafeOnShutdown());
  }
}
