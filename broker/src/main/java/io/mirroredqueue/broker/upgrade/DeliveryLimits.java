package io.mirroredqueue.broker.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.policy.Twins;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * RabbitMQ 4 drops a quorum queue's message after 20 deliveries, unless a limit is set. Operator
 * policies set one that is never reached. The lower limit wins, so users' own still apply.
 */
public final class DeliveryLimits {
  private static final String NAME = "mirroredqueue.io/no-delivery-limit";
  private static final String KEY = "delivery-limit";

  /** 3.13 refuses the -1 that means no limit on 4. */
  private static final JsonNode NEVER = Json.MAPPER.valueToTree(Integer.MAX_VALUE);

  private static final double LOWEST = -1_000_000;

  private DeliveryLimits() {}

  /** The vhosts that are still protected. A user opts out by clearing the policy. */
  public static List<String> protectedVhosts(List<Policy> operatorPolicies) {
    return operatorPolicies.stream()
        .filter(policy -> policy.name().equals(NAME))
        .map(Policy::vhost)
        .toList();
  }

  /** The operator policies to put, so that these vhosts are protected. */
  public static List<Policy> missing(List<String> vhosts, List<Policy> operatorPolicies) {
    var present = Set.copyOf(operatorPolicies);
    return wanted(vhosts, operatorPolicies).stream()
        .filter(policy -> !present.contains(policy))
        .toList();
  }

  /** Ours that stand in for an operator policy which has gone, or has a limit now. */
  public static List<PolicyId> stale(List<String> vhosts, List<Policy> operatorPolicies) {
    var wanted =
        wanted(vhosts, operatorPolicies).stream().map(Policy::id).collect(Collectors.toSet());
    return operatorPolicies.stream()
        .map(Policy::id)
        .filter(id -> id.name().startsWith(NAME) && !wanted.contains(id))
        .toList();
  }

  /**
   * Only one operator policy applies to a queue, so each of the user's gets a stand-in just above
   * it.
   */
  private static List<Policy> wanted(List<String> vhosts, List<Policy> operatorPolicies) {
    var chosen = Set.copyOf(vhosts);
    return Stream.concat(
            vhosts.stream().map(vhost -> unlimited(vhost, NAME, "", LOWEST, Map.of())),
            operatorPolicies.stream()
                .filter(
                    policy ->
                        chosen.contains(policy.vhost())
                            && Twins.appliesToQuorum(policy)
                            && !policy.definition().containsKey(KEY))
                .map(
                    policy ->
                        unlimited(
                            policy.vhost(),
                            NAME + "/" + policy.name(),
                            policy.pattern(),
                            policy.priority() + 0.5,
                            policy.definition())))
        .toList();
  }

  private static Policy unlimited(
      String vhost, String name, String pattern, double priority, Map<String, JsonNode> others) {
    var definition = new TreeMap<>(others);
    definition.put(KEY, NEVER);
    return new Policy(vhost, name, pattern, "quorum_queues", priority, definition);
  }
}
