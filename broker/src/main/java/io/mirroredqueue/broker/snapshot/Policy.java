package io.mirroredqueue.broker.snapshot;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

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
}
