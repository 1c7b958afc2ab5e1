package io.mirroredqueue.broker.membership;

import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;

/**
 * A node's note, on its own volume, of who held full copies when it last was in a working cluster.
 * The broker forgets that at a stop, and it is needed if a volume is lost before the next start.
 */
public record Ledger(List<String> members, List<Entry> queues, boolean last) {
  public record Entry(QueueId queue, List<String> fullCopies) {}

  public record Heir(QueueId queue, String node) {}

  public static Ledger empty(List<String> members) {
    return new Ledger(members, List.of(), false);
  }

  /** Written as the node stopped, so no copy was dropped after it. */
  public Ledger asLast() {
    return new Ledger(members, queues, true);
  }

  public static Ledger of(Snapshot snapshot) {
    return new Ledger(
        snapshot.members(),
        snapshot.queues().stream()
            .filter(queue -> queue.classic() && queue.durable() && !queue.synced().isEmpty())
            .map(queue -> new Entry(queue.id(), queue.fullCopies()))
            .toList(),
        false);
  }

  /** For each queue that had a full copy on a surviving node, the node to recover it from. */
  public List<Heir> heirs(List<String> lost) {
    return queues.stream()
        .flatMap(
            entry ->
                entry.fullCopies().stream()
                    .filter(node -> !lost.contains(node))
                    .limit(1)
                    .map(node -> new Heir(entry.queue(), node)))
        .toList();
  }
}
