package io.mirroredqueue.broker.definitions;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One or more definitions.json files, as one document. Errors never quote it: it holds secrets. */
public record Definitions(ObjectNode json, String digest) {
  static final List<String> SECTIONS =
      List.of(
          "users",
          "vhosts",
          "permissions",
          "topic_permissions",
          "parameters",
          "global_parameters",
          "policies",
          "queues",
          "exchanges",
          "bindings");
  private static final List<String> IN_A_VHOST =
      List.of("parameters", "policies", "queues", "exchanges", "bindings");

  /** The message says where and what, for the file's author. */
  public static final class Unreadable extends Exception {
    private static final long serialVersionUID = 1L;

    Unreadable(String file, String cause) {
      super(file + " " + cause);
    }
  }

  /** The files by name, in order. */
  public static Definitions of(Map<String, byte[]> files) throws Unreadable {
    var merged = Json.MAPPER.createObjectNode();
    SECTIONS.forEach(merged::putArray);
    for (var file : files.entrySet()) {
      var json = parse(file.getKey(), file.getValue());
      SECTIONS.forEach(section -> json.path(section).forEach(merged.withArray(section)::add));
      // Tells the broker how passwords without a named algorithm were hashed.
      if (json.hasNonNull("rabbit_version")) {
        merged.putIfAbsent("rabbit_version", json.get("rabbit_version"));
      }
    }
    return new Definitions(merged, Json.digest(merged));
  }

  public List<PolicyId> policies() {
    return json.path("policies").valueStream().map(Definitions::policyId).toList();
  }

  static PolicyId policyId(JsonNode policy) {
    return new PolicyId(policy.path("vhost").asText(), policy.path("name").asText());
  }

  @Override
  public String toString() {
    return "definitions " + digest;
  }

  private static JsonNode parse(String file, byte[] bytes) throws Unreadable {
    JsonNode json;
    try {
      json =
          Json.MAPPER
              .reader()
              .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readTree(new ByteArrayInputStream(bytes));
    } catch (IOException e) {
      var at = e instanceof JacksonException syntax ? syntax.getLocation() : null;
      throw new Unreadable(
          file,
          "is not valid JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
    }
    if (SECTIONS.stream().noneMatch(json::has)) {
      throw new Unreadable(
          file, "has none of the lists of a definitions export, such as vhosts or queues");
    }
    for (var section : SECTIONS) {
      var entries = json.path(section);
      if (json.hasNonNull(section)
          && (!entries.isArray() || !entries.valueStream().allMatch(JsonNode::isObject))) {
        throw new Unreadable(file, "has " + section + " that are not a list of objects");
      }
      if (IN_A_VHOST.contains(section)
          && !entries.valueStream().allMatch(entry -> entry.hasNonNull("vhost"))) {
        throw new Unreadable(
            file,
            "has "
                + section
                + " without a vhost, as in the export of a single vhost: export the whole broker");
      }
    }
    return json;
  }
}
