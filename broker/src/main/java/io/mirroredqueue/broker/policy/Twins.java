package io.mirroredqueue.broker.policy;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A policy with an ha-* key does not apply to quorum queues at all. Its twin gives migrated queues
 * the other keys, and follows their values for as long as both exist.
 */
public final class Twins {
  private static final String PREFIX = "mirroredqueue.io/quorum/";

  /** Beside the ha-* keys, any of these keeps a policy off quorum queues. */
  private static final Set<String> NOT_FOR_QUORUM =
      Set.of(
          "queue-mode",
          "queue-master-locator",
          "max-priority",
          "single-active-consumer",
          "max-age",
          "stream-max-segment-size-bytes",
          "initial-cluster-size");

  /** A policy for classic queues cannot hold these, so users put them into the twin. */
  private static final Set<String> ONLY_FOR_QUORUM =
      Set.of(
          "delivery-limit",
          "dead-letter-strategy",
          "target-group-size",
          "queue-leader-locator",
          "max-in-memory-length",
          "max-in-memory-bytes");

  private Twins() {}

  public static PolicyId idOf(Policy original) {
    return new PolicyId(original.vhost(), PREFIX + original.name());
  }

  /**
   * The twins whose settings no longer agree with their originals', as they should be. A twin keeps
   * its pattern and priority, or an edit could put limits on quorum queues that were never
   * migrated.
   */
  public static List<Policy> outdated(List<Policy> policies) {
    var outdated = new ArrayList<Policy>();
    for (var twin : policies.stream().filter(Twins::isTwin).toList()) {
      original(twin, policies)
          .map(original -> of(original, twin).definition())
          .filter(definition -> !definition.equals(twin.definition()))
          .ifPresent(
              definition ->
                  outdated.add(
                      new Policy(
                          twin.vhost(),
                          twin.name(),
                          twin.pattern(),
                          twin.applyTo(),
                          twin.priority(),
                          definition)));
    }
    return outdated;
  }

  /** By its name or, after a rename, by its pattern and priority. */
  private static Optional<Policy> original(Policy twin, List<Policy> policies) {
    var candidates =
        policies.stream()
            .filter(policy -> policy.vhost().equals(twin.vhost()) && !isTwin(policy))
            .toList();
    var alike =
        candidates.stream()
            .filter(
                policy ->
                    !appliesToQuorum(policy)
                        && policy.pattern().equals(twin.pattern())
                        && policy.priority() == twin.priority())
            .toList();
    return candidates.stream()
        .filter(policy -> idOf(policy).equals(twin.id()))
        .findFirst()
        .or(() -> alike.stream().findFirst().filter(only -> alike.size() == 1));
  }

  public static boolean appliesToQuorum(Policy policy) {
    return Set.of("all", "queues", "quorum_queues").contains(policy.applyTo())
        && policy.definition().keySet().stream().noneMatch(Twins::notForQuorum);
  }

  /** The settings that mean the same on both queue types. */
  public static Map<String, JsonNode> behaviour(Map<String, JsonNode> definition) {
    var shared = new TreeMap<>(definition);
    shared
        .keySet()
        .removeIf(
            key ->
                notForQuorum(key) || ONLY_FOR_QUORUM.contains(key) || key.equals("queue-version"));
    return shared;
  }

  /** The keys for quorum queues alone come from the {@code present} twin. */
  public static Policy of(Policy original, @Nullable Policy present) {
    var definition =
        new TreeMap<>(present == null ? Map.<String, JsonNode>of() : present.definition());
    definition.keySet().retainAll(ONLY_FOR_QUORUM);
    definition.putAll(behaviour(original.definition()));
    // The broker refuses an empty policy, and this one may be needed to outrank others.
    if (definition.isEmpty()) {
      definition.put("queue-leader-locator", Json.MAPPER.valueToTree("balanced"));
    }
    return new Policy(
        original.vhost(),
        PREFIX + original.name(),
        original.pattern(),
        "quorum_queues",
        original.priority(),
        definition);
  }

  private static boolean notForQuorum(String key) {
    return Policy.isHaKey(key) || NOT_FOR_QUORUM.contains(key);
  }

  public static boolean isTwin(Policy policy) {
    return policy.name().startsWith(PREFIX);
  }
}
