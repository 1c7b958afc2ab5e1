package io.mirroredqueue.agent;

import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.NodeNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the cookie, the configuration and the plugin list, afresh at each boot and off the volume.
 */
final class BrokerFiles {
  /** The part of the container's memory limit that the broker must leave to the agent. */
  private static final long AGENT_MEMORY = 96L << 20;

  private BrokerFiles() {}

  /** {@code seed} is the node to join, for a blank node that does not found the cluster. */
  static void write(Settings settings, @Nullable String seed) throws IOException {
    writePrivate(settings.home().resolve(".erlang.cookie"), settings.cookie());
    writePrivate(settings.home().resolve("rabbitmq.conf"), configuration(settings, seed));
    var plugins =
        Stream.concat(
                Stream.of("rabbitmq_management", "rabbitmq_prometheus"),
                settings.config().plugins().stream())
            .distinct();
    writePrivate(
        settings.home().resolve("enabled_plugins"),
        plugins.collect(Collectors.joining(",", "[", "].\n")));
  }

  static String configuration(Settings settings, @Nullable String seed) {
    var users = settings.config().settings();
    var all = new TreeMap<String, String>();
    all.put("log.console", "true");
    all.put("log.console.use_colors", "off");
    all.put("log.file", "false");
    // Two lines for each mirror that comes or goes would bury everything else.
    all.put("log.mirroring.level", "warning");
    all.put("queue_master_locator", "min-masters");
    // Clients of a node that dies silently stall for this long, give or take a quarter.
    all.put("net_ticktime", "20");
    if (users.keySet().stream().noneMatch(key -> key.startsWith("disk_free_limit."))) {
      all.put("disk_free_limit.absolute", "256MB");
    }
    all.put(NodeConfig.RELAXED_CHECKS, "true");
    // 3.13's default. RabbitMQ 4's is an eighth of it, and would begin to refuse messages.
    all.put("max_message_size", Integer.toString(128 << 20));
    if (settings.config().memoryLimit() > 0) {
      // Raft holds up to four times this in memory, and its default is half of our default limit.
      all.put(
          "raft.wal_max_size_bytes",
          Long.toString(Math.min(512L << 20, settings.config().memoryLimit() / 32)));
      // Also caps a batch, which is otherwise 4096 messages of any size and can fill the leader.
      all.put("mirroring_sync_max_throughput", Long.toString(settings.config().memoryLimit() / 32));
    }
    all.putAll(users);
    all.put("cluster_partition_handling", "pause_minority");
    // A node waits for its peers for as long as it takes; status says for which.
    all.put("mnesia_table_loading_retry_limit", "1000000");
    // Created instead of guest when the cluster is founded.
    all.put("default_user", NodeConfig.OPERATOR_USER);
    all.put("default_pass", settings.operatorPassword());
    if (settings.config().memoryLimit() > 0) {
      all.put(
          "total_memory_available_override_value",
          Long.toString(settings.config().memoryLimit() - AGENT_MEMORY));
    }
    if (seed != null) {
      all.put("cluster_formation.peer_discovery_backend", "classic_config");
      all.put("cluster_formation.classic_config.nodes.1", NodeNames.inBroker(seed));
      all.put("cluster_formation.classic_config.nodes.2", NodeNames.inBroker(settings.node()));
      all.put("cluster_formation.discovery_retry_limit", "20");
      all.put("cluster_formation.discovery_retry_interval", "250");
    }
    return all.entrySet().stream()
        .map(setting -> setting.getKey() + " = " + quoted(setting.getValue()) + "\n")
        .collect(Collectors.joining());
  }

  /** Unquoted, a # would start a comment and blanks at either end would be dropped. */
  private static String quoted(String value) {
    return value.contains("#") || !value.equals(value.strip()) ? "'" + value + "'" : value;
  }

  private static void writePrivate(Path file, String text) throws IOException {
    Files.deleteIfExists(file);
    Files.writeString(
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
        text);
  }
}
