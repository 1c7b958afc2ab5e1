package io.mirroredqueue.broker.protocol;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * What an agent says of its node, whether or not the broker runs.
 *
 * @param since when the phase began, in epoch milliseconds
 * @param members the cluster as this node last knew it
 * @param sees the members with which it shares a database now
 * @param lastInCluster when it last was part of a working majority, in epoch milliseconds, or 0
 * @param khepri its database runs with any majority of the members, and with nothing less
 */
public record NodeStatus(
    String node,
    Phase phase,
    long since,
    String detail,
    String version,
    List<String> members,
    List<String> sees,
    List<String> waitingFor,
    long lastInCluster,
    boolean khepri) {

  public enum Phase {
    /** An empty volume; waits to be told whether to found or to join. */
    BLANK,
    /**
     * Stopped cleanly for a scale-down. Once it is forgotten, its volume holds nothing of value.
     */
    RETIRED,
    /** Its data or image belongs to another cluster, node or series. */
    FOREIGN,
    /** Has data, and cannot safely boot without peers. */
    WAITING,
    BOOTING,
    RUNNING,
    /** The VM is up and the broker is not, as in the minority of a partition. */
    PAUSED,
    /** Stopping together with the whole cluster. */
    CLOSING,
    @JsonEnumDefaultValue
    UNKNOWN
  }

  /** The running nodes, those that see the most others first: the majority, in a partition. */
  public static List<String> bestConnected(Collection<NodeStatus> agents) {
    return agents.stream()
        .filter(agent -> agent.in(Phase.RUNNING))
        .sorted(Comparator.comparingInt((NodeStatus agent) -> -agent.sees().size()))
        .map(NodeStatus::node)
        .toList();
  }

  public boolean in(Phase... phases) {
    return List.of(phases).contains(phase);
  }
}
