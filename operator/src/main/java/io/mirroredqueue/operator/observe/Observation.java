package io.mirroredqueue.operator.observe;

import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster's agents said in one round.
 *
 * @param round counts up, so that a decision can be told from one made before our last action
 * @param justShort queues that came to lack a copy or a sync only a moment ago
 */
public record Observation(
    long round,
    Instant at,
    Map<String, NodeStatus> agents,
    @Nullable Snapshot snapshot,
    Set<QueueId> justShort) {
  boolean saysTheSameAs(@Nullable Observation other) {
    return other != null
        && agents.equals(other.agents)
        && Objects.equals(snapshot, other.snapshot)
        && justShort.equals(other.justShort);
  }
}
