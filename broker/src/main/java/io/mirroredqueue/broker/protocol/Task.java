package io.mirroredqueue.broker.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.List;

/** Work on one queue. It runs inside the broker, and shows in snapshots until it is done. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(Task.AddMirrors.class),
  @JsonSubTypes.Type(Task.Sync.class),
  @JsonSubTypes.Type(Task.DropMirror.class),
  @JsonSubTypes.Type(Task.MoveLeader.class),
  @JsonSubTypes.Type(Task.AddReplica.class),
  @JsonSubTypes.Type(Task.RemoveReplica.class)
})
public sealed interface Task {
  QueueId queue();

  record AddMirrors(QueueId queue, List<String> nodes, boolean sync) implements Task {}

  record Sync(QueueId queue) implements Task {}

  /**
   * Refused unless the full copies are still those that the decision saw, and nobody is stopping.
   */
  record DropMirror(QueueId queue, String node, List<String> fullCopies) implements Task {}

  /**
   * Gives the node and the spares a synchronised mirror each, then drops the leader in favour of
   * the node. Unmirrored queues too.
   */
  record MoveLeader(QueueId queue, String node, List<String> spares) implements Task {}

  record AddReplica(QueueId queue, String node) implements Task {}

  record RemoveReplica(QueueId queue, String node) implements Task {}
}
