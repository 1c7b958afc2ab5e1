package io.mirroredqueue.operator.metrics;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.mirroredqueue.crds.HaPolicyStatus;
import io.mirroredqueue.operator.metrics.Metrics.Series;
import java.util.Map;

/** The metrics of HaPolicies. */
public record PolicyMeters(Metrics metrics) {
  public void show(ResourceID policy, ResourceID cluster, HaPolicyStatus status) {
    var tags = ClusterMeters.tagsOf(cluster).and("policy", policy.getName());
    var values = Metrics.conditions("policy.condition", tags, status.conditions());
    var queues = status.queues();
    if (queues != null) {
      Map.of(
              "governed",
              queues.governed(),
              "synchronised",
              queues.synchronised(),
              "short",
              queues.underReplicated(),
              "unsynchronised",
              queues.unsynchronised(),
              "down",
              queues.down(),
              "shadowed",
              queues.shadowed())
          .forEach(
              (state, count) ->
                  values.put(new Series("policy.queues", tags.and("state", state)), count));
    }
    metrics.show(policy, values);
  }

  public void remove(ResourceID policy) {
    metrics.show(policy, Map.of());
  }
}
