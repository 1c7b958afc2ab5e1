package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** A durable classic queue, with the mirroring habits of RabbitMQ 3.13.7. */
final class ClassicQueue {
  final QueueId id;
  final List<Node> mirrors = new ArrayList<>();
  final List<Node> synced = new ArrayList<>();
  Node leader;
  boolean down;
  String policy;
  Mirroring mirroring;

  /** The node whose move has given this queue a temporary policy. */
  Node movedBy;

  private final Broker broker;

  /** The truth that no snapshot shows: the volumes that hold every confirmed message. */
  private final Set<Node> full = new LinkedHashSet<>();

  private final Set<Node> marked = new LinkedHashSet<>();
  private boolean backlog;
  private final List<Node> syncing = new ArrayList<>();
  private int syncEndsAt;

  ClassicQueue(Broker broker, QueueId id, Node leader) {
    this.broker = broker;
    this.id = id;
    this.leader = leader;
    full.add(leader);
  }

  Queue view() {
    return new Queue(
        id,
        Queue.Type.CLASSIC,
        true,
        false,
        down,
        leader.name,
        Broker.names(mirrors),
        Broker.names(synced),
        policy,
        policy == null ? List.of() : List.of(policy),
        mirroring,
        0);
  }

  void publish() {
    if (!down) {
      backlog = true;
      full.removeIf(node -> !holds(node));
    }
  }

  void consumeAll() {
    if (!down) {
      backlog = false;
      mirrors.forEach(this::markSynced);
    }
  }

  /** The user has agreed to lose whatever the queue held. */
  void writeOff() {
    backlog = false;
  }

  void erase(Node node) {
    full.remove(node);
    marked.remove(node);
  }

  /** A mark lasts as long as the folder of a copy that was once full, however far behind it is. */
  boolean isMarkedOn(Node node) {
    return marked.contains(node);
  }

  boolean holds(Node node) {
    return node == leader || mirrors.contains(node);
  }

  void addMirror(Node node) {
    if (down || holds(node) || !node.running() || node.closed) {
      return;
    }
    mirrors.add(node);
    erase(node);
    syncing.remove(node);
    if (!backlog) {
      markSynced(node);
    }
  }

  void dropMirror(Node node) {
    mirrors.remove(node);
    synced.remove(node);
    erase(node);
  }

  void sync() {
    if (!down && !isSyncing() && synced.size() < mirrors.size()) {
      syncing.addAll(mirrors);
      syncEndsAt = broker.clock.after(1, 4);
    }
  }

  boolean isSyncing() {
    return !syncing.isEmpty();
  }

  void tick() {
    if (isSyncing() && broker.clock.reached(syncEndsAt) && !broker.alarmed()) {
      syncing.stream().filter(mirrors::contains).forEach(this::markSynced);
      syncing.clear();
      if (!suggested().contains(leader)) {
        dropLeader();
      }
    }
  }

  /** What a changed policy does. It drops copies without asking which are synchronised. */
  void govern(String name, Mirroring next) {
    boolean changed = !Objects.equals(name, policy) || !Objects.equals(next, mirroring);
    policy = name;
    mirroring = next;
    if (changed && !down) {
      var wanted = suggested();
      wanted.forEach(this::addMirror);
      List.copyOf(mirrors).stream()
          .filter(node -> !wanted.contains(node))
          .forEach(this::dropMirror);
      if (!wanted.contains(leader)) {
        dropLeader();
      }
      syncIfAutomatic();
    }
  }

  void dropLeader() {
    var old = leader;
    promote(false);
    if (!down) {
      erase(old);
    }
    replace(List.of(old));
  }

  /** These nodes have stopped at the same moment, in good order or not. */
  void left(List<Node> gone, boolean orderly) {
    if (down || gone.stream().noneMatch(this::holds)) {
      return;
    }
    boolean noneSynced = synced.isEmpty();
    boolean outOfOurHands =
        !orderly
            && (noneSynced
                ? mirroring != null && mirroring.unsafeOnFailure()
                : gone.containsAll(synced));
    mirrors.removeAll(gone);
    synced.removeAll(gone);
    if (gone.contains(leader)) {
      // The broker refuses by its recorded sync list, which still names mirrors that died just now.
      if (noneSynced
          && !(mirroring != null
              && mirroring.unsafeOnFailure()
              && (!orderly || mirroring.unsafeOnShutdown()))) {
        List.copyOf(mirrors).forEach(this::dropMirror);
      }
      promote(outOfOurHands);
    }
    replace(gone);
  }

  /** A node that boots recovers the queues it leads, and erases its copies of all others. */
  void booted(Node node) {
    if (node == leader && down) {
      down = false;
      serve(false);
      if (broker.clock.chance(0.5)) {
        replace(List.of());
      }
    } else {
      erase(node);
      if (!down && suggested().contains(node) && broker.clock.chance(0.7)) {
        addMirror(node);
        syncIfAutomatic();
      }
    }
  }

  /** A mirror's process exits while its node stays up. */
  void crashMirror() {
    if (!mirrors.isEmpty()) {
      var node = broker.clock.oneOf(mirrors);
      dropMirror(node);
      replace(List.of(node));
    }
  }

  void replace(List<Node> gone) {
    if (!down) {
      suggested().stream().filter(node -> !gone.contains(node)).forEach(this::addMirror);
      syncIfAutomatic();
    }
  }

  private void promote(boolean lossExcused) {
    syncing.clear();
    if (mirrors.isEmpty()) {
      down = true;
    } else {
      leader = mirrors.remove(0);
      synced.remove(leader);
      serve(lossExcused);
    }
  }

  private void serve(boolean lossExcused) {
    if (backlog && !full.contains(leader)) {
      Violation.unless(
          lossExcused,
          "lost confirmed messages: "
              + id
              + " is led by "
              + leader
              + ", and the full copies were on "
              + full);
      full.clear();
      consumeAll();
    }
    full.add(leader);
  }

  private void markSynced(Node node) {
    full.add(node);
    marked.add(node);
    marked.add(leader);
    if (!synced.contains(node)) {
      synced.add(node);
    }
  }

  private void syncIfAutomatic() {
    if (mirroring != null && mirroring.automatic()) {
      sync();
    }
  }

  /** The holders that the broker itself would choose. */
  private List<Node> suggested() {
    if (mirroring == null) {
      return List.of(leader);
    }
    var possible = broker.running().stream().filter(node -> !node.closed).toList();
    var holdersFirst =
        Stream.of(List.of(leader), mirrors, possible).flatMap(List::stream).distinct();
    return switch (mirroring.mode()) {
      case ALL -> holdersFirst.toList();
      case EXACTLY -> holdersFirst.limit(mirroring.count()).toList();
      case NODES -> listed(possible);
    };
  }

  private List<Node> listed(List<Node> possible) {
    var listed = new ArrayList<>(possible);
    listed.removeIf(node -> !mirroring.allows(node.name));
    if (listed.isEmpty() || synced.isEmpty()) {
      listed.add(leader);
    } else if (!listed.contains(leader) && Collections.disjoint(listed, synced)) {
      listed.add(synced.get(0));
    }
    return listed;
  }
}
