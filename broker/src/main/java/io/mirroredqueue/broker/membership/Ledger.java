package io.mirroredqueue.broker.membership;

import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A node's note, on its own volume, of who held full copies when it last was in a working cluster.
 * The broker forgets that at a stop, and it is needed if a volume is lost before the next start.
 *
 * @param marked this volume's full copies carry marks; false if a node image without them wrote it
 */
public record Ledger(List<String> members, List<Entry> queues, boolean last, boolean marked) {
  public record Entry(QueueId queue, List<String> fullCopies) {}

  public record Heir(QueueId queue, String node) {}

  public static Ledger empty(List<String> members) {
    return new Ledger(members, List.of(), false, true);
  }

  /** Written as the node stopped, so no copy was dropped after it. */
  public Ledger asLast() {
    return new Ledger(members, queues, true, marked);
  }

  public static Ledger of(Snapshot snapshot) {
    return new Ledger(
        snapshot.members(),
        snapshot.queues().stream()
            .filter(queue -> queue.classic() && queue.durable() && !queue.synced().isEmpty())
            .map(queue -> new Entry(queue.id(), queue.fullCopies()))
            .toList(),
        false,
        true);
  }

  /** The nodes to ask for their copies before heirs are chosen. */
  public List<String> holdersBesides(List<String> lost) {
    return queues.stream()
        .flatMap(entry -> entry.fullCopies().stream())
        .distinct()
        .filter(node -> !lost.contains(node))
        .toList();
  }

  public Set<QueueId> copiesOn(String node) {
    return queues.stream()
        .filter(entry -> entry.fullCopies().contains(node))
        .map(Entry::queue)
        .collect(Collectors.toSet());
  }

  /**
   * For each queue that still has a full copy on a surviving node, the node to recover it from.
   *
   * @param kept the copies that each survivor finds on its volume. One may have been dropped, or
   *     erased by a boot, after this ledger was written
   */
  public List<Heir> heirs(Map<String, Set<QueueId>> kept) {
    return queues.stream()
        .flatMap(
            entry ->
                entry.fullCopies().stream()
                    .filter(node -> kept.getOrDefault(node, Set.of()).contains(entry.queue()))
                    .limit(1)
                    .map(node -> new Heir(entry.queue(), node)))
        .toList();
  }
}
