package io.mirroredqueue.operator.observe;

import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells a lasting shortfall from the moment in which a queue is declared, deleted or fails over.
 */
final class Shortfalls {
  private static final Duration MOMENT = Duration.ofMillis(700);

  private Map<QueueId, Instant> since = Map.of();

  Set<QueueId> recent(@Nullable Snapshot snapshot, Instant now) {
    var next = new HashMap<QueueId, Instant>();
    if (snapshot != null) {
      var copies = new Copies(snapshot);
      var shifting = snapshot.shifting();
      snapshot.queues().stream()
          .filter(queue -> !copies.asDeclared(queue))
          .forEach(
              queue ->
                  next.put(
                      queue.id(),
                      shifting.contains(queue.id()) ? now : since.getOrDefault(queue.id(), now)));
    }
    since = next;
    return next.entrySet().stream()
        .filter(entry -> entry.getValue().plus(MOMENT).isAfter(now))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }
}
