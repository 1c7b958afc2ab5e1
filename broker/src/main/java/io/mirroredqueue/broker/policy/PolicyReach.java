package io.mirroredqueue.broker.policy;

import static java.util.Objects.requireNonNull;

import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Which classic queues each policy wins and loses. The broker itself did the matching. */
public final class PolicyReach {
  private final Map<PolicyId, List<Queue>> governed;
  private final Map<PolicyId, Double> priorities;
  private final Map<PolicyId, Map<PolicyId, Integer>> lostTo = new HashMap<>();
  private final Map<PolicyId, Set<PolicyId>> ties = new HashMap<>();

  public PolicyReach(Snapshot snapshot) {
    governed = governedBy(snapshot);
    priorities =
        snapshot.policies().stream()
            .filter(policy -> Set.of("all", "queues", "classic_queues").contains(policy.applyTo()))
            .collect(Collectors.toMap(Policy::id, Policy::priority));
    governed.forEach(
        (winner, queues) ->
            queues.forEach(
                queue ->
                    queue.matches().stream()
                        .filter(name -> !name.equals(winner.name()))
                        .forEach(name -> lose(new PolicyId(winner.vhost(), name), winner))));
  }

  static Map<PolicyId, List<Queue>> governedBy(Snapshot snapshot) {
    return snapshot.queues().stream()
        .filter(queue -> queue.classic() && queue.policy() != null)
        .collect(
            Collectors.groupingBy(
                queue -> new PolicyId(queue.id().vhost(), requireNonNull(queue.policy()))));
  }

  private void lose(PolicyId loser, PolicyId winner) {
    if (!priorities.containsKey(loser)) {
      return; // It is not for classic queues.
    }
    lostTo.computeIfAbsent(loser, id -> new HashMap<>()).merge(winner, 1, Integer::sum);
    if (Objects.equals(priorities.get(loser), priorities.get(winner))) {
      ties.computeIfAbsent(loser, id -> new HashSet<>()).add(winner);
      ties.computeIfAbsent(winner, id -> new HashSet<>()).add(loser);
    }
  }

  public List<Queue> governed(PolicyId policy) {
    return governed.getOrDefault(policy, List.of());
  }

  /** The policies that win queues which this one matches, and how many each. */
  public Map<PolicyId, Integer> lostTo(PolicyId policy) {
    return lostTo.getOrDefault(policy, Map.of());
  }

  /** The policies that compete for a queue at the same priority, where the broker picks any. */
  public Set<PolicyId> ties(PolicyId policy) {
    return ties.getOrDefault(policy, Set.of());
  }
}
