package io.mirroredqueue.broker.migration;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.GivenQueue;
import io.mirroredqueue.broker.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Builds what a survey says of a queue: plain and empty, unless told otherwise. */
final class GivenCandidate {
  private final String name;
  private Map<String, JsonNode> arguments = Map.of();
  private Map<String, JsonNode> operatorSettings = Map.of();
  private long bytes;
  private boolean globalQos;
  private boolean getsDeadLetters;

  GivenCandidate(String name) {
    this.name = name;
  }

  static Map<String, JsonNode> settings(Map<String, ?> values) {
    return values.entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey, entry -> Json.MAPPER.valueToTree(entry.getValue())));
  }

  GivenCandidate arguments(Map<String, ?> values) {
    arguments = settings(values);
    return this;
  }

  /** Under an operator policy that does not apply to quorum queues. */
  GivenCandidate losingOperatorSettings(Map<String, ?> values) {
    operatorSettings = settings(values);
    return this;
  }

  GivenCandidate bytes(long size) {
    bytes = size;
    return this;
  }

  GivenCandidate withGlobalQos() {
    globalQos = true;
    return this;
  }

  GivenCandidate gettingDeadLetters() {
    getsDeadLetters = true;
    return this;
  }

  Survey.Candidate build() {
    return new Survey.Candidate(
        GivenQueue.id(name),
        false,
        arguments,
        List.of(),
        0,
        bytes,
        globalQos,
        false,
        false,
        getsDeadLetters,
        operatorSettings,
        Map.of());
  }
}
