package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The queues that a user means. No vhost is every vhost, and no names are all names. */
record Choice(@Nullable String vhost, List<String> names) {
  List<Queue> among(Snapshot snapshot) {
    if (vhost != null && !snapshot.vhosts().contains(vhost)) {
      throw new Failure(
          "there is no vhost " + vhost + "; the cluster has " + Wording.some(snapshot.vhosts()));
    }
    var wanted = Set.copyOf(names);
    var chosen =
        snapshot.queues().stream()
            .filter(queue -> vhost == null || queue.id().vhost().equals(vhost))
            .filter(queue -> wanted.isEmpty() || wanted.contains(queue.id().name()))
            .toList();
    var unknown = new TreeSet<>(wanted);
    chosen.forEach(queue -> unknown.remove(queue.id().name()));
    if (!unknown.isEmpty()) {
      throw new Failure("there is no queue " + Wording.some(unknown));
    }
    return chosen;
  }
}
