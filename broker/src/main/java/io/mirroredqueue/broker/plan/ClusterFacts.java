package io.mirroredqueue.broker.plan;

import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.upgrade.Series;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a decision about a cluster may depend on.
 *
 * @param wanted the nodes that the spec asks for
 * @param agents the agents that answered
 * @param snapshot absent while no running node answers
 * @param justShort queues that lost a copy so recently that the broker may still be replacing it
 * @param khepri the user has asked for that database
 * @param approved the incident id that the user has consented to
 */
public record ClusterFacts(
    List<String> wanted,
    Roster roster,
    List<PodFacts> pods,
    Map<String, NodeStatus> agents,
    @Nullable Snapshot snapshot,
    Set<QueueId> justShort,
    int maxConcurrent,
    boolean rebalance,
    boolean khepri,
    @Nullable String approved,
    Instant now) {

  public boolean isIn(String node, NodeStatus.Phase... phases) {
    var agent = agents.get(node);
    return agent != null && agent.in(phases);
  }

  public List<String> those(Collection<String> nodes, NodeStatus.Phase... phases) {
    return nodes.stream().filter(node -> isIn(node, phases)).toList();
  }

  public Optional<PodFacts> pod(String name) {
    return pods.stream().filter(pod -> pod.name().equals(name)).findFirst();
  }

  /** The members and the nodes that are to become members. */
  public List<String> expected() {
    return Stream.concat(wanted.stream(), roster.members().stream())
        .distinct()
        .sorted(NodeNames.BY_ORDINAL)
        .toList();
  }

  public boolean approves(Incident incident) {
    return incident.id().equals(approved);
  }

  /** Then no node can be made to boot without a majority. */
  public boolean runsOnKhepri() {
    return agents.values().stream().anyMatch(NodeStatus::khepri);
  }

  /** No node runs RabbitMQ 4. */
  public boolean canMirror() {
    return agents.values().stream()
        .allMatch(
            agent ->
                agent.in(NodeStatus.Phase.FOREIGN)
                    || Series.includes(Series.MIRRORING, agent.version()));
  }
}
