package io.mirroredqueue.broker.plan;

import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.List;

/**
 * A step that may lose data. Its id depends on the occasion, so old consent approves nothing new.
 */
public record Incident(String id, Kind kind, String message, List<QueueId> queues) {
  public enum Kind {
    VolumeLost,
    ForceBoot,
    CredentialsLost
  }

  public static Incident of(Kind kind, Object occasion, String message, List<QueueId> queues) {
    // The letter keeps YAML from reading an id as a number.
    return new Incident("i" + Json.digest(List.of(kind, occasion, queues)), kind, message, queues);
  }

  public String howToApprove() {
    return "annotate the cluster with mirroredqueue.io/approve=" + id;
  }
}
