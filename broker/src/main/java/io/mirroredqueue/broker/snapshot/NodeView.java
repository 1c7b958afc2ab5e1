package io.mirroredqueue.broker.snapshot;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.List;

/**
 * One node's own account of itself and the cluster.
 *
 * @param sees the members with which it shares a database now, itself included
 * @param partitioned it has met a member whose database went its own way
 * @param closed it has closed its clients for a stop of the whole cluster
 * @param deep the queues it leads that would block clients for long while they sync
 */
public record NodeView(
    String name,
    boolean running,
    List<String> members,
    List<String> sees,
    boolean partitioned,
    Stopping stopping,
    boolean closed,
    boolean alarm,
    List<Job> jobs,
    List<QueueId> deep) {

  /** A task that this node has begun and not finished. */
  public record Job(QueueId queue, Kind kind) {
    public enum Kind {
      /** Only adds or fills copies. */
      BUILD,
      /** Will remove a copy, so nothing else may rely on that copy meanwhile. */
      @JsonEnumDefaultValue
      SHIFT
    }
  }
}
