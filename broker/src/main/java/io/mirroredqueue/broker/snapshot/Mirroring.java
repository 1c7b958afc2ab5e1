package io.mirroredqueue.broker.snapshot;

import java.util.Collection;
import java.util.List;

/**
 * The ha-* settings in force on a queue, as the broker merged them from its policies.
 *
 * @param count the copies under {@link Mode#EXACTLY}, otherwise unused
 * @param nodes the holders under {@link Mode#NODES}, otherwise empty
 * @param automatic the broker syncs each new mirror itself
 * @param unsafeOnFailure an unsynchronised mirror is promoted when the leader dies
 * @param unsafeOnShutdown an unsynchronised mirror is promoted when the leader is stopped
 */
public record Mirroring(
    Mode mode,
    int count,
    List<String> nodes,
    boolean automatic,
    boolean unsafeOnFailure,
    boolean unsafeOnShutdown) {
  public enum Mode {
    ALL,
    EXACTLY,
    NODES
  }

  public boolean allows(String node) {
    return mode != Mode.NODES || nodes.contains(node);
  }

  /** The copies, the leader included, that a cluster of these members can and should hold. */
  public int wanted(Collection<String> members) {
    return switch (mode) {
      case ALL -> members.size();
      case EXACTLY -> Math.min(count, members.size());
      case NODES -> Math.max(1, (int) members.stream().filter(nodes::contains).count());
    };
  }
}
