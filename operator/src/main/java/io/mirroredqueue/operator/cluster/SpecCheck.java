package io.mirroredqueue.operator.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.operator.objects.Listeners;
import io.mirroredqueue.operator.objects.Names;
import io.mirroredqueue.operator.objects.NodePod;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses what the CRD's schema cannot see, before any of it reaches a pod. */
final class SpecCheck {
  private static final long LEAST_MEMORY = 384L << 20;

  /** A key is owned if it is one of these, or begins with one and a dot. */
  private static final List<String> OWNED_KEYS =
      List.of(
          "cluster_partition_handling",
          "cluster_formation",
          "default_user",
          "default_pass",
          "default_user_tags",
          "total_memory_available_override_value",
          "mnesia_table_loading_retry_limit",
          "listeners.tcp",
          "distribution.listener",
          "management.tcp.port",
          "management.tcp.ip",
          "management.listener",
          "management.path_prefix",
          "prometheus.tcp.port");

  private static final List<String> OWNED_VARIABLES =
      List.of(
          "MQ_NODE",
          "MQ_BRIDGE",
          "HOME",
          "RABBITMQ_NODE",
          "RABBITMQ_USE_LONGNAME",
          "RABBITMQ_ERLANG_COOKIE",
          "RABBITMQ_MNESIA",
          "RABBITMQ_CONFIG_FILE",
          "RABBITMQ_ENABLED_PLUGINS",
          "RABBITMQ_DEFAULT_USER",
          "RABBITMQ_DEFAULT_PASS",
          "RABBITMQ_DIST_PORT",
          "RABBITMQ_BOOT_MODULE",
          "RABBITMQ_SERVER_CODE_PATH",
          "RABBITMQ_VERSION");

  private SpecCheck() {}

  static void check(Names names) throws Obstacle {
    var spec = names.cluster().getSpec();
    for (var setting : spec.config().entrySet()) {
      checkSetting(setting.getKey(), setting.getValue());
      refuseIf(
          Listeners.tlsSettings(spec).containsKey(setting.getKey()),
          "spec.config." + setting.getKey() + " is set by spec.tls: remove it");
    }
    checkOperatorCanLogIn(spec.config());
    for (var variable : spec.pod().env()) {
      refuseIf(
          String.valueOf(variable.getValue()).contains("-proto_dist"),
          "spec.pod.env sets -proto_dist, but TLS and IPv6 between nodes are not supported: remove it");
      var name = requireNonNullElse(variable.getName(), "");
      refuseIf(
          OWNED_VARIABLES.stream()
              .anyMatch(owned -> owned.contains("_") ? name.startsWith(owned) : name.equals(owned)),
          "spec.pod.env sets " + name + ", which the operator owns: remove it");
    }
    refuseIf(
        names.isPod(names.clientService()),
        "spec.service.name is the name of a node's own Service: choose another");
    refuseIf(
        Listeners.bypassesClientCertificates(spec),
        "spec.tls.clientCertificates is Required, which Web MQTT and Web STOMP cannot enforce: remove those plugins, or use Optional");
    long limit = NodePod.memoryLimit(spec);
    refuseIf(
        limit > 0 && limit < LEAST_MEMORY,
        "spec.resources.limits.memory is too small for the broker and its agent: give at least 384Mi");
  }

  private static void checkOperatorCanLogIn(Map<String, JsonNode> config) throws Obstacle {
    refuseIf(
        config.containsKey("management.disable_basic_auth")
            && config.get("management.disable_basic_auth").asBoolean(),
        "spec.config.management.disable_basic_auth would lock the operator out: remove it");
    var backends =
        config.entrySet().stream()
            .filter(
                setting ->
                    setting.getKey().startsWith("auth_backends.")
                        || setting.getKey().equals("auth_cache.cached_backend"))
            .map(setting -> setting.getValue().asText())
            .toList();
    refuseIf(
        !backends.isEmpty() && backends.stream().noneMatch(backend -> backend.endsWith("internal")),
        "spec.config.auth_backends would lock the operator out: add internal as one of them");
  }

  private static void checkSetting(String key, @Nullable JsonNode value) throws Obstacle {
    var field = "spec.config." + Wording.printable(key);
    refuseIf(
        !key.matches("[\\w.-]+"),
        field + " is not a rabbitmq.conf key, which has only letters, digits, _, - and dots");
    refuseIf(
        OWNED_KEYS.stream().anyMatch(owned -> key.equals(owned) || key.startsWith(owned + ".")),
        field + " is set by the operator: remove it");
    var text = value == null || value.isNull() ? "" : value.asText();
    refuseIf(text.isEmpty(), field + " must be a number, a boolean or a string that is not empty");
    // rabbitmq.conf has no way to escape these.
    refuseIf(
        text.contains("$("), field + " contains $(, which RabbitMQ would expand: leave it out");
    refuseIf(
        text.startsWith("'") || (text.contains("'") && text.contains("#")),
        field
            + " starts with ', or has both ' and #, which RabbitMQ would misread: leave the quote out");
  }

  private static void refuseIf(boolean wrong, String message) throws Obstacle {
    if (wrong) {
      throw new Obstacle(Progress.Reason.InvalidSpec, message);
    }
  }
}
