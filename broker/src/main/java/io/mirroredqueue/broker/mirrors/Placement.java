package io.mirroredqueue.broker.mirrors;

import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Picks nodes for new copies, so that they spread evenly. */
public final class Placement {
  private final List<String> candidates;
  private final Map<String, Integer> load = new HashMap<>();

  public Placement(Snapshot snapshot, List<String> candidates) {
    this.candidates = candidates;
    snapshot
        .queues()
        .forEach(queue -> queue.holders().forEach(node -> load.merge(node, 1, Integer::sum)));
  }

  /**
   * A move erases the leader's copy, so if only the heir's would be left, another node gets one
   * first.
   */
  public Task.MoveLeader move(Queue queue, String heir) {
    var others =
        candidates.stream()
            .filter(node -> !node.equals(heir) && !node.equals(queue.leader()))
            .toList();
    var spares =
        others.stream().anyMatch(queue.synced()::contains)
            ? List.<String>of()
            : others.stream()
                .sorted(
                    Comparator.comparing((String node) -> !queue.allows(node))
                        .thenComparing(node -> load.getOrDefault(node, 0)))
                .limit(1)
                .toList();
    return new Task.MoveLeader(queue.id(), heir, spares);
  }

  /** Up to {@code count} of the least loaded nodes that may hold the queue and do not yet. */
  public List<String> pick(Queue queue, int count) {
    var holders = queue.holders();
    var picked =
        candidates.stream()
            .filter(node -> queue.allows(node) && !holders.contains(node))
            .sorted(Comparator.comparing(node -> load.getOrDefault(node, 0)))
            .limit(Math.max(0, count))
            .toList();
    picked.forEach(node -> load.merge(node, 1, Integer::sum));
    return picked;
  }
}
