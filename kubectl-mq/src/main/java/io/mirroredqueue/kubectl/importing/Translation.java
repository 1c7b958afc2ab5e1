package io.mirroredqueue.kubectl.importing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.crds.ClusterRef;
import io.mirroredqueue.crds.HaPolicySpec;
import io.mirroredqueue.crds.HaPolicySpec.ApplyTo;
import io.mirroredqueue.crds.HaPolicySpec.DeletionPolicy;
import io.mirroredqueue.crds.HaPolicySpec.Mode;
import io.mirroredqueue.crds.HaPolicySpec.Promotion;
import io.mirroredqueue.crds.HaPolicySpec.SyncMode;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Says one broker policy as an HaPolicy. Where our defaults differ, the broker's are spelled out.
 */
final class Translation {
  private static final Set<String> MIRRORING_KEYS =
      Set.of(
          "ha-mode",
          "ha-params",
          "ha-sync-mode",
          "ha-sync-batch-size",
          "ha-promote-on-failure",
          "ha-promote-on-shutdown");
  private static final Set<String> NUMERIC_KEYS =
      Set.of(
          "message-ttl",
          "expires",
          "max-length",
          "max-length-bytes",
          "delivery-limit",
          "queue-version",
          "consumer-timeout");
  private static final Set<String> NEVER_MIRRORED = Set.of("exchanges", "quorum_queues", "streams");

  private final Found found;
  private final Source source;
  private final PolicyId id;
  private final JsonNode definition;

  Translation(Found found, Source source) {
    this.found = found;
    this.source = source;
    var fields = found.fields();
    if (!fields.path("name").isValueNode() || fields.path("name").asText("").isEmpty()) {
      throw source.broken(found.line(), "a policy has no name");
    }
    var vhost = fields.path("vhost").asText("");
    this.id = new PolicyId(vhost.isEmpty() ? "/" : vhost, fields.path("name").asText());
    this.definition =
        found.operatorPolicy()
            ? Json.MAPPER.createObjectNode()
            : definition(fields.path("definition"));
  }

  PolicyId id() {
    return id;
  }

  int line() {
    return found.line();
  }

  void note(String text) {
    source.note(found.line(), id + ": " + text);
  }

  Optional<String> reasonToSkip() {
    if (found.operatorPolicy()) {
      return Optional.of("it is an operator policy, which an HaPolicy cannot stand for");
    }
    if (definition.propertyStream().noneMatch(entry -> entry.getKey().startsWith("ha-"))) {
      return Optional.of(
          "it has no ha-mode. Where it outranks a mirroring policy, queues are not mirrored");
    }
    if (!definition.hasNonNull("ha-mode")) {
      return Optional.of("it has ha-* keys but no ha-mode, so it mirrors nothing");
    }
    var applyTo = found.fields().path("apply-to").asText("");
    if (NEVER_MIRRORED.contains(applyTo)) {
      return Optional.of("it applies to " + applyTo + ", which are never mirrored");
    }
    return id.vhost().equals(Claim.EVERY_VHOST)
        ? Optional.of("in an HaPolicy, a vhost named * means every vhost")
        : Optional.empty();
  }

  /** The old cluster's nodes that the policy lists. */
  List<String> nodes() {
    if (mode() != Mode.nodes) {
      return List.of();
    }
    var params = definition.path("ha-params");
    if (!params.isArray()
        || params.isEmpty()
        || !params.valueStream().allMatch(JsonNode::isTextual)) {
      throw broken("ha-mode nodes needs a list of node names in ha-params");
    }
    return params.valueStream().map(JsonNode::asText).distinct().toList();
  }

  HaPolicySpec spec(String cluster, Map<String, String> pods) {
    var fields = found.fields();
    if (!fields.path("pattern").isTextual()) {
      throw broken("pattern is missing or is not a string");
    }
    var mode = mode();
    if (mode == Mode.all && definition.hasNonNull("ha-params")) {
      note("dropped ha-params, which ha-mode all does not take");
    }
    if (!definition.hasNonNull("ha-promote-on-failure")) {
      note(
          "made safer: promoteOnFailure is when-synced; the broker's default, always, can lose messages");
    }
    return new HaPolicySpec(
        new ClusterRef(cluster),
        id.name(),
        List.of(id.vhost()),
        fields.path("pattern").asText(),
        ApplyTo.valueOf(oneOf(fields, "apply-to", "all", "queues", "classic_queues")),
        fields.hasNonNull("priority") ? integer(fields, "priority") : 0,
        mode,
        mode == Mode.exactly ? positive("ha-params") : null,
        mode == Mode.nodes ? pods(pods) : null,
        SyncMode.valueOf(oneOf(definition, "ha-sync-mode", "manual", "automatic")),
        definition.hasNonNull("ha-sync-batch-size") ? positive("ha-sync-batch-size") : null,
        promotion("ha-promote-on-failure"),
        promotion("ha-promote-on-shutdown"),
        otherKeys(),
        fields.path("deletionPolicy").asText().equals("retain")
            ? DeletionPolicy.Retain
            : DeletionPolicy.Delete);
  }

  private List<String> pods(Map<String, String> pods) {
    var listed = nodes().stream().map(node -> requireNonNull(pods.get(node))).toList();
    var moves =
        nodes().stream()
            .map(node -> node + " is now " + pods.get(node))
            .collect(Collectors.joining(", "));
    int replicas = listed.stream().mapToInt(NodeNames::ordinal).max().orElseThrow() + 1;
    note(moves + "; the cluster needs at least " + Wording.count(replicas, "replica"));
    return listed;
  }

  private Map<String, JsonNode> otherKeys() {
    var others = new TreeMap<String, JsonNode>();
    for (var entry : definition.properties()) {
      if (entry.getValue().isNull()) {
        note("dropped " + entry.getKey() + ", which has no value");
      } else if (NUMERIC_KEYS.contains(entry.getKey())) {
        others.put(
            entry.getKey(),
            LongNode.valueOf(whole(definition, entry.getKey(), BigDecimal::longValueExact)));
      } else if (!entry.getKey().startsWith("ha-")) {
        others.put(entry.getKey(), entry.getValue());
      } else if (!MIRRORING_KEYS.contains(entry.getKey())) {
        throw broken(entry.getKey() + " is not a setting that RabbitMQ knows");
      }
    }
    return others;
  }

  /** Commands and rabbitmqctl's listings give the definition as a string of JSON. */
  private JsonNode definition(JsonNode given) {
    var parsed = given;
    if (given.isTextual()) {
      try {
        parsed =
            Json.MAPPER
                .reader()
                .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .readTree(given.asText());
      } catch (JsonProcessingException e) {
        throw broken("the definition is not valid JSON: " + Documents.cause(e));
      }
    }
    if (!parsed.isObject()) {
      throw broken("the definition is missing or is not an object");
    }
    return parsed;
  }

  private Mode mode() {
    return Mode.valueOf(oneOf(definition, "ha-mode", "all", "exactly", "nodes"));
  }

  private Promotion promotion(String key) {
    return oneOf(definition, key, "when-synced", "always").equals("always")
        ? Promotion.always
        : Promotion.whenSynced;
  }

  /** The first choice is what an omitted key means. */
  private String oneOf(JsonNode object, String key, String... choices) {
    var value = object.hasNonNull(key) ? object.get(key).asText() : choices[0];
    if (!List.of(choices).contains(value)) {
      throw broken(
          key + " is " + object.get(key) + ", but must be one of " + String.join(", ", choices));
    }
    return value;
  }

  private int positive(String key) {
    int number = integer(definition, key);
    if (number < 1) {
      throw broken(key + " is " + number + ", but must be at least 1");
    }
    return number;
  }

  private int integer(JsonNode object, String key) {
    return whole(object, key, BigDecimal::intValueExact);
  }

  /** Templates write 2 as "2" or 2.0. */
  private <T> T whole(JsonNode object, String key, Function<BigDecimal, T> exact) {
    try {
      return exact.apply(new BigDecimal(object.path(key).asText().strip()));
    } catch (NumberFormatException | ArithmeticException e) {
      throw broken(
          key
              + " is "
              + (object.has(key) ? object.get(key) : "missing")
              + ", but must be a whole number");
    }
  }

  private Failure broken(String cause) {
    return source.broken(found.line(), id + ": " + cause);
  }
}
