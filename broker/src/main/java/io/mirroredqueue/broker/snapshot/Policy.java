package io.mirroredqueue.broker.snapshot;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.Json;
import java.util.Map;
import java.util.TreeMap;

/** A policy as the broker holds it. */
public record Policy(
    String vhost,
    String name,
    String pattern,
    @JsonProperty("apply-to") String applyTo,
    double priority,
    Map<String, JsonNode> definition) {
  public PolicyId id() {
    return new PolicyId(vhost, name);
  }

  public static boolean isHaKey(String key) {
    return key.startsWith("ha-");
  }

  public boolean mirrors() {
    return definition.keySet().stream().anyMatch(Policy::isHaKey);
  }

  /**
   * The form for RabbitMQ 4. A queue-mode does nothing there, but keeps the policy from being empty
   * and, as the ha-* keys did, off quorum queues and streams.
   */
  public Policy withoutMirroring() {
    var rest = new TreeMap<>(definition);
    rest.keySet().removeIf(Policy::isHaKey);
    rest.putIfAbsent("queue-mode", Json.MAPPER.valueToTree("default"));
    return new Policy(vhost, name, pattern, applyTo, priority, rest);
  }
}
