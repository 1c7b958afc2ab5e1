package io.mirroredqueue.operator;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The operator's own configuration. No {@code watched} namespace means all of them. */
public record OperatorSettings(
    String nodeImage, Set<String> watched, String namespace, String pod) {
  static OperatorSettings from(Map<String, String> env) {
    var watched =
        Stream.of(env.getOrDefault("WATCH_NAMESPACES", "").split(","))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet());
    return new OperatorSettings(
        required(env, "NODE_IMAGE"),
        watched,
        required(env, "POD_NAMESPACE"),
        required(env, "POD_NAME"));
  }

  private static String required(Map<String, String> env, String name) {
    return requireNonNull(env.get(name), "the environment variable " + name + " is not set");
  }
}
