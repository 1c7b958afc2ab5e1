package io.mirroredqueue.agent;

import com.fasterxml.jackson.core.JacksonException;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.upgrade.Series;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The node's persistent volume: the broker's data, and our two files beside it. */
final class DataVolume {
  /**
   * The files are alike. Format 2 says that RabbitMQ 4 has had the data, which 3.13 must not open.
   */
  private static final int FOR_3_13 = 1;

  private static final int FOR_4 = 2;

  enum State {
    /** Holds nothing that a client ever saw. */
    BLANK,
    MEMBER,
    RETIRED
  }

  /** The file mirroredqueue.json. {@code database} tells this cluster's database from any other. */
  record Identity(int format, String clusterId, String node, State state, String database) {}

  private final Path root;
  private final String node;
  private final String clusterId;
  private final int format;

  DataVolume(Path root, String node, String clusterId, String version) {
    this.format = Series.includes(Series.MIRRORING, version) ? FOR_3_13 : FOR_4;
    this.root = root;
    this.node = node;
    this.clusterId = clusterId;
  }

  /** Why this volume must not be touched, if it is not this node's. */
  Optional<String> objection() throws IOException {
    var found = read(identityFile(), Identity.class).orElse(null);
    if (found == null) {
      return entries(root, "rabbit").isEmpty()
          ? Optional.empty()
          : Optional.of(
              "its volume holds RabbitMQ data that this operator did not write. Give it an empty volume");
    }
    if (found.format() > format) {
      return Optional.of(
          "its volume was written by a newer RabbitMQ or node image. Go back to that, or give it an empty volume");
    }
    if (!found.clusterId().equals(clusterId) || !found.node().equals(node)) {
      return Optional.of(
          "its volume belongs to "
              + found.node()
              + " of the cluster with id "
              + found.clusterId()
              + ". Restore that cluster's internal Secret, or give it an empty volume");
    }
    return Optional.empty();
  }

  Identity identity() throws IOException {
    var blank = new Identity(format, clusterId, node, State.BLANK, "");
    // Without its schema the broker would boot as a new, empty cluster.
    return Files.exists(nodeDir().resolve("schema.DAT"))
            || (format == FOR_4 && Files.exists(nodeDir().resolve("coordination")))
        ? read(identityFile(), Identity.class).orElse(blank)
        : blank;
  }

  void mark(State state, String database) throws IOException {
    write(identityFile(), new Identity(format, clusterId, node, state, database));
  }

  /** Only for a volume that is blank or cleanly retired. */
  void erase() throws IOException {
    mark(State.BLANK, "");
    Files.deleteIfExists(ledgerFile());
    for (var entry : entries(root, NodeNames.inBroker(node))) {
      try (var tree = Files.walk(entry)) {
        for (var path : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  /** What rabbitmqctl force_boot does. The broker removes the file when it has used it. */
  void forceNextBoot() throws IOException {
    Files.writeString(nodeDir().resolve("force_load"), "");
  }

  Path nodeDir() {
    return root.resolve(NodeNames.inBroker(node));
  }

  Ledger ledger() throws IOException {
    return read(ledgerFile(), Ledger.class).orElse(Ledger.empty(List.of(node)));
  }

  void save(Ledger ledger) throws IOException {
    write(ledgerFile(), ledger);
  }

  /** The ledger's modification time says until when it was true. */
  void confirmLedger() throws IOException {
    Files.setLastModifiedTime(ledgerFile(), FileTime.from(Instant.now()));
  }

  long lastInCluster() throws IOException {
    return Files.exists(ledgerFile()) ? Files.getLastModifiedTime(ledgerFile()).toMillis() : 0;
  }

  /** The mirrored queues of which this volume holds a full copy, by the marks of mq_copies. */
  Set<QueueId> copies() throws IOException {
    var ledger = ledger();
    if (!ledger.marked()) {
      return ledger.copiesOn(node);
    }
    var copies = new HashSet<QueueId>();
    for (var vhost : entries(nodeDir().resolve("msg_stores/vhosts"), "")) {
      for (var queue : entries(vhost.resolve("queues"), "")) {
        try {
          read(queue.resolve(".mirroredqueue-copy"), QueueId.class).ifPresent(copies::add);
        } catch (JacksonException torn) {
          Log.say("ignoring a mark that a crash cut short, in " + queue);
        }
      }
    }
    return copies;
  }

  private Path identityFile() {
    return root.resolve("mirroredqueue.json");
  }

  private Path ledgerFile() {
    return root.resolve("mirroredqueue-ledger.json");
  }

  private static List<Path> entries(Path dir, String prefix) throws IOException {
    if (!Files.isDirectory(dir)) {
      return List.of();
    }
    try (var entries = Files.list(dir)) {
      return entries.filter(entry -> entry.getFileName().toString().startsWith(prefix)).toList();
    }
  }

  private static <T> Optional<T> read(Path file, Class<T> type) throws IOException {
    return Files.exists(file)
        ? Optional.of(Json.MAPPER.readValue(file.toFile(), type))
        : Optional.empty();
  }

  /** Whole or not at all, also across a power cut. */
  private synchronized void write(Path file, Object value) throws IOException {
    var next = file.resolveSibling(file.getFileName() + ".next");
    Files.write(
        next,
        Json.MAPPER.writeValueAsBytes(value),
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    try (var directory = FileChannel.open(root)) {
      directory.force(true);
    }
  }
}
