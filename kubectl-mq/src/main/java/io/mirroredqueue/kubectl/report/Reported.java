package io.mirroredqueue.kubectl.report;

import static java.util.Objects.requireNonNullElse;

import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.crds.MirroredQueueCluster;

/** What the operator says of a cluster. A status from before the latest spec says nothing. */
public record Reported(boolean ready, boolean stalled, String summary) {
  public static Reported of(MirroredQueueCluster cluster) {
    var status = cluster.getStatus();
    if (status == null || status.observedGeneration() < cluster.getMetadata().getGeneration()) {
      return new Reported(false, false, "Waiting for the operator to see the latest spec");
    }
    return new Reported(
        holds(status, "Ready"), holds(status, "Stalled"), requireNonNullElse(status.summary(), ""));
  }

  private static boolean holds(ClusterStatus status, String type) {
    return status.conditions().stream()
        .anyMatch(
            condition -> type.equals(condition.getType()) && "True".equals(condition.getStatus()));
  }
}
