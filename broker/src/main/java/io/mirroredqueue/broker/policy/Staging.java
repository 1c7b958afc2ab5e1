package io.mirroredqueue.broker.policy;

import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.Queue;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The broker drops copies that an edited policy has no place for without asking whether they are
 * the synchronised ones. So an edit first goes in widened, until its new copies are full.
 */
final class Staging {
  private Staging() {}

  /** The placement to push for now, if the wanted one would cost a queue the copies it needs. */
  static Optional<Mirroring> widen(Mirroring wanted, List<Queue> governed, List<String> members) {
    int needed = Math.min(2, wanted.wanted(members));
    var endangered =
        governed.stream()
            .filter(
                queue ->
                    !queue.down()
                        && keptFullCopies(wanted, queue)
                            < Math.min(needed, queue.fullCopies().size()))
            .toList();
    if (endangered.isEmpty()) {
      return Optional.empty();
    }
    int count = endangered.stream().mapToInt(queue -> queue.holders().size()).max().orElseThrow();
    var nodes =
        wanted.mode() != Mirroring.Mode.NODES
            ? List.<String>of()
            : Stream.concat(
                    wanted.nodes().stream(),
                    endangered.stream().flatMap(queue -> queue.fullCopies().stream()))
                .distinct()
                .sorted()
                .toList();
    return Optional.of(
        new Mirroring(
            wanted.mode(),
            count,
            nodes,
            wanted.automatic(),
            wanted.unsafeOnFailure(),
            wanted.unsafeOnShutdown()));
  }

  /** Under "exactly" the broker keeps the leader and the oldest mirrors. */
  private static long keptFullCopies(Mirroring wanted, Queue queue) {
    long limit = wanted.mode() == Mirroring.Mode.EXACTLY ? wanted.count() : Long.MAX_VALUE;
    return queue.holders().stream()
        .limit(limit)
        .filter(wanted::allows)
        .filter(queue.fullCopies()::contains)
        .count();
  }
}
