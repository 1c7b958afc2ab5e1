package io.mirroredqueue.agent;

import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.snapshot.NodeNames;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The node's persistent volume: the broker's data, and our two files beside it. */
final class DataVolume {
  private static final int FORMAT = 1;

  enum State {
    /** Holds nothing that a client ever saw. */
    BLANK,
    MEMBER,
    RETIRED
  }

  /** The file mirroredqueue.json. {@code database} tells this cluster's Mnesia from any other. */
  record Identity(int format, String clusterId, String node, State state, String database) {}

  private final Path root;
  private final String node;
  private final String clusterId;

  DataVolume(Path root, String node, String clusterId) {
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
    if (found.format() > FORMAT) {
      return Optional.of("its volume was written by a newer node image. Go back to that image");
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
    var blank = new Identity(FORMAT, clusterId, node, State.BLANK, "");
    // Without its schema the broker would boot as a new, empty cluster.
    return Files.exists(nodeDir().resolve("schema.DAT"))
        ? read(identityFile(), Identity.class).orElse(blank)
        : blank;
  }

  void mark(State state, String database) throws IOException {
    write(identityFile(), new Identity(FORMAT, clusterId, node, state, database));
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

  private Path identityFile() {
    return root.resolve("mirroredqueue.json");
  }

  private Path ledgerFile() {
    return root.resolve("mirroredqueue-ledger.json");
  }

  private static List<Path> entries(Path dir, String prefix) throws IOException {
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
  private void write(Path file, Object value) throws IOException {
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
