package io.mirroredqueue.broker.mirrors;

import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Spreads the leaders of mirrored queues over the nodes. */
public final class Rebalance {
  private Rebalance() {}

  /** The next few moves. There are none until the cluster is whole and idle. */
  public static List<Task> plan(Snapshot snapshot, int maxConcurrent) {
    var nodes = snapshot.staying();
    var copies = new Copies(snapshot);
    // With two nodes, a move would leave the queue with one copy for a while.
    if (nodes.size() < Math.max(3, snapshot.members().size())
        || !snapshot.agreed()
        || !snapshot.alarms().isEmpty()
        || !snapshot.jobs().isEmpty()
        || !copies.unrestored().isEmpty()) {
      return List.of();
    }
    var movable = movable(snapshot, copies);
    double tolerance = Math.max(1, 0.1 * movable.size() / nodes.size());
    var leaders = new HashMap<String, Integer>();
    movable.forEach(queue -> leaders.merge(queue.leader(), 1, Integer::sum));
    var placement = new Placement(snapshot, nodes);
    var moves = new ArrayList<Task>();
    while (moves.size() < maxConcurrent) {
      var best =
          movable.stream()
              .flatMap(
                  queue ->
                      nodes.stream()
                          .filter(queue::allows)
                          .map(
                              node ->
                                  new Move(
                                      queue,
                                      node,
                                      leaders.getOrDefault(queue.leader(), 0)
                                          - leaders.getOrDefault(node, 0))))
              .filter(move -> move.gap() > tolerance)
              .max(Comparator.comparingInt(Move::gap).thenComparing(Move::needsNoSpare));
      if (best.isEmpty()) {
        break;
      }
      var move = best.get();
      movable.remove(move.queue());
      leaders.merge(move.queue().leader(), -1, Integer::sum);
      leaders.merge(move.to(), 1, Integer::sum);
      moves.add(placement.move(move.queue(), move.to()));
    }
    return moves;
  }

  /** A move costs a sync, so deep and manual queues stay, and short-lived ones are not worth it. */
  private static List<Queue> movable(Snapshot snapshot, Copies copies) {
    var deep =
        snapshot.nodes().stream().flatMap(node -> node.deep().stream()).collect(Collectors.toSet());
    return snapshot.queues().stream()
        .filter(queue -> copies.mirrored(queue) && copies.state(queue) == Copies.State.WHOLE)
        .filter(queue -> !queue.shortLived() && !deep.contains(queue.id()))
        .filter(queue -> copies.syncBy(queue) != Copies.SyncBy.REQUEST)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private record Move(Queue queue, String to, int gap) {
    /** A target with no copy yet replaces the leader's, and needs no spare beside it. */
    boolean needsNoSpare() {
      return !queue.holders().contains(to);
    }
  }
}
