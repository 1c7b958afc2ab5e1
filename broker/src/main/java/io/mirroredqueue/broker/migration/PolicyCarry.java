package io.mirroredqueue.broker.migration;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.policy.Twins;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the twins under which migrated queues keep their policy's settings, while no quorum queue
 * that exists already gets others.
 */
final class PolicyCarry {
  private final Map<PolicyId, Policy> policies;
  private final List<Queue> bystanders;

  /** By their originals. */
  private final Map<PolicyId, Policy> twins = new LinkedHashMap<>();

  private final Map<PolicyId, List<QueueId>> captured = new HashMap<>();

  PolicyCarry(Snapshot snapshot, List<QueueId> streams, List<Queue> migrating) {
    policies =
        snapshot.policies().stream().collect(Collectors.toMap(Policy::id, Function.identity()));
    var notQuorum = Set.copyOf(streams);
    bystanders =
        snapshot.queues().stream()
            .filter(queue -> queue.replicated() && !notQuorum.contains(queue.id()))
            .toList();
    // One policy's twin can outrank the absence of another's.
    for (int before = -1; before < twins.size(); ) {
      before = twins.size();
      migrating.stream().filter(queue -> !keepsSettings(queue)).forEach(this::addTwin);
    }
  }

  List<Policy> twins() {
    return List.copyOf(twins.values());
  }

  Map<String, JsonNode> definition(Queue queue) {
    return winner(queue).map(Policy::definition).orElse(Map.of());
  }

  List<Finding> findings(Queue queue) {
    var now = Twins.behaviour(definition(queue));
    var after = winnersAsQuorum(queue);
    if (keepsSettings(queue)) {
      return after.stream()
          .filter(
              policy ->
                  !Twins.behaviour(policy.definition()).equals(now)
                      || policy.definition().containsKey("delivery-limit"))
          .map(
              policy ->
                  Finding.change(
                      Finding.Kind.Policy,
                      "Comes under policy "
                          + policy.name()
                          + ": "
                          + new TreeMap<>(policy.definition())))
          .toList();
    }
    var others =
        winner(queue)
            .map(policy -> captured.getOrDefault(policy.id(), List.of()))
            .orElse(List.of());
    var fix =
        "Add a policy for quorum_queues that matches it, with a higher priority and "
            + (now.isEmpty() ? "no TTL or limit" : now);
    return List.of(
        Finding.blocker(
            Finding.Kind.Policy,
            others.isEmpty()
                ? "As a quorum queue it would come under "
                    + (after.isEmpty()
                        ? "no policy"
                        : "policy " + Wording.some(after.stream().map(Policy::name).toList()))
                    + ", with other settings"
                : "Carrying policy "
                    + queue.policy()
                    + " over would also change the quorum queue "
                    + Wording.some(others),
            fix));
  }

  private void addTwin(Queue queue) {
    var original = winner(queue).filter(policy -> !Twins.appliesToQuorum(policy)).orElse(null);
    if (original == null || captured.containsKey(original.id())) {
      return;
    }
    var twin = Twins.of(original, policies.get(Twins.idOf(original)));
    var changed =
        bystanders.stream().filter(other -> changes(twin, original, other)).map(Queue::id).toList();
    captured.put(original.id(), changed);
    if (changed.isEmpty() && !twin.equals(policies.get(twin.id()))) {
      twins.put(original.id(), twin);
    }
  }

  private boolean changes(Policy twin, Policy original, Queue other) {
    var present = winner(other);
    if (present.filter(policy -> policy.id().equals(twin.id())).isPresent()) {
      return !other.matches().contains(original.name());
    }
    return other.id().vhost().equals(original.vhost())
        && other.matches().contains(original.name())
        && present.filter(policy -> policy.priority() > twin.priority()).isEmpty()
        && !present
            .map(Policy::definition)
            .orElse(Map.of())
            .equals(Twins.behaviour(twin.definition()));
  }

  /** A policy that was written for quorum queues alone may add to them. */
  private boolean keepsSettings(Queue queue) {
    var now = Twins.behaviour(definition(queue));
    var after = winnersAsQuorum(queue);
    return after.isEmpty()
        ? now.isEmpty()
        : after.stream()
            .allMatch(
                policy -> {
                  var settings = Twins.behaviour(policy.definition());
                  return settings.equals(now)
                      || (policy.applyTo().equals("quorum_queues")
                          && !Twins.isTwin(policy)
                          && settings.entrySet().containsAll(now.entrySet()));
                });
  }

  /** More than one in a tie, which the broker breaks as it likes. */
  private List<Policy> winnersAsQuorum(Queue queue) {
    var applying =
        queue.matches().stream()
            .map(name -> new PolicyId(queue.id().vhost(), name))
            .flatMap(id -> Stream.of(policies.get(id), twins.get(id)))
            .filter(policy -> policy != null && Twins.appliesToQuorum(policy))
            .toList();
    double highest = applying.stream().mapToDouble(Policy::priority).max().orElse(0);
    return applying.stream().filter(policy -> policy.priority() == highest).toList();
  }

  private Optional<Policy> winner(Queue queue) {
    return Optional.ofNullable(queue.policy())
        .map(name -> policies.get(new PolicyId(queue.id().vhost(), name)));
  }
}
