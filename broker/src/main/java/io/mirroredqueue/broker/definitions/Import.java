package io.mirroredqueue.broker.definitions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of an export that is safe to load into this cluster now. */
public record Import(ObjectNode json, Receipt receipt) {
  private static final Set<String> IDENTITY = Set.of("internal_cluster_id", "cluster_name");

  /**
   * Leaves out what belongs to the old cluster, to the operator or to an HaPolicy.
   *
   * @param liveUsers the broker's users, with their password hashes
   * @param claimed whether an HaPolicy wants a policy of this name
   */
  public static Import plan(
      Definitions definitions,
      Receipt last,
      JsonNode liveUsers,
      String defaultUser,
      Predicate<PolicyId> claimed) {
    var json = definitions.json().deepCopy();
    var skipped = new ArrayList<String>();
    var live = liveUsers.valueStream().collect(Collectors.toMap(Import::name, Function.identity()));
    var reserved = Set.of("guest", NodeConfig.OPERATOR_USER);
    remove(json, "users", user -> reserved.contains(name(user)) || name(user).equals(defaultUser))
        .forEach(user -> skipped.add("user " + name(user)));
    var passwords = new TreeMap<String, String>();
    for (var user : json.path("users")) {
      var password =
          Json.digest(List.of(user.path("password").asText(), user.path("password_hash").asText()));
      passwords.put(name(user), password);
      var current = live.get(name(user));
      if (current != null && password.equals(last.passwords().getOrDefault(name(user), password))) {
        keepPassword((ObjectNode) user, current);
      }
    }
    Predicate<String> unknown =
        user ->
            user.equals(NodeConfig.OPERATOR_USER)
                || !(passwords.containsKey(user) || live.containsKey(user));
    Stream.of("permissions", "topic_permissions")
        .flatMap(
            section ->
                remove(json, section, grant -> unknown.test(grant.path("user").asText())).stream())
        .map(grant -> "permissions of " + grant.path("user").asText())
        .distinct()
        .forEach(skipped::add);
    remove(
            json,
            "global_parameters",
            parameter ->
                IDENTITY.contains(name(parameter))
                    || name(parameter).startsWith(ManagementClient.OUR_PARAMETERS))
        .stream()
        .map(Import::name)
        .filter(IDENTITY::contains)
        .forEach(parameter -> skipped.add("the old " + parameter));
    remove(json, "policies", policy -> claimed.test(Definitions.policyId(policy)));
    return new Import(json, new Receipt(definitions.digest(), passwords, skipped));
  }

  public List<PolicyId> policies() {
    return new Definitions(json, receipt.digest()).policies();
  }

  @Override
  public String toString() {
    return "import of " + receipt.digest();
  }

  /** The files' password has not changed, so the one in the broker may be a rotation. */
  private static void keepPassword(ObjectNode user, JsonNode current) {
    user.remove("password");
    user.set("password_hash", current.path("password_hash"));
    user.set("hashing_algorithm", current.path("hashing_algorithm"));
  }

  private static List<JsonNode> remove(
      ObjectNode json, String section, Predicate<JsonNode> unwanted) {
    var parts = json.path(section).valueStream().collect(Collectors.partitioningBy(unwanted));
    json.putArray(section).addAll(requireNonNull(parts.get(false)));
    return requireNonNull(parts.get(true));
  }

  private static String name(JsonNode entry) {
    return entry.path("name").asText();
  }
}
