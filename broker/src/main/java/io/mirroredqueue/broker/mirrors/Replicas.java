package io.mirroredqueue.broker.mirrors;

import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;

/** Keeps quorum queues and streams at their size when nodes are replaced, added or retired. */
public final class Replicas {
  private static final int DEFAULT_SIZE = 3;
  private static final int PER_ROUND = 20;

  private Replicas() {}

  /** The running replicated queues that have fewer members on these nodes than they should. */
  public static List<Queue> lacking(Snapshot snapshot, List<String> nodes) {
    return snapshot.queues().stream()
        .filter(
            queue ->
                queue.replicated()
                    && !queue.down()
                    && membersOn(queue, nodes) < wanted(queue, nodes.size()))
        .toList();
  }

  public static List<Task> grow(Snapshot snapshot, List<String> nodes) {
    var busy = snapshot.busy();
    var placement = new Placement(snapshot, nodes);
    return lacking(snapshot, nodes).stream()
        .filter(queue -> !busy.contains(queue.id()))
        .limit(Math.max(0, PER_ROUND - busy.size()))
        .<Task>flatMap(
            queue ->
                placement.pick(queue, 1).stream()
                    .map(node -> new Task.AddReplica(queue.id(), node)))
        .toList();
  }

  public static List<Task> withdraw(List<Queue> queues, String node) {
    return queues.stream()
        .limit(PER_ROUND)
        .<Task>map(queue -> new Task.RemoveReplica(queue.id(), node))
        .toList();
  }

  private static long membersOn(Queue queue, List<String> nodes) {
    return queue.holders().stream().filter(nodes::contains).count();
  }

  private static int wanted(Queue queue, int nodes) {
    if (queue.groupSize() > 0) {
      return Math.min(nodes, queue.groupSize());
    }
    // An even group is an odd one that lost a member, such as five grown by hand.
    boolean lostOneOfFive = queue.holders().size() == 4 && nodes >= 5;
    return lostOneOfFive ? 5 : Math.min(nodes, DEFAULT_SIZE);
  }
}
