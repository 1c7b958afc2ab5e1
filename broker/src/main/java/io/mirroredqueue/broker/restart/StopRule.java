package io.mirroredqueue.broker.restart;

import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.restart.StopVerdict.Allowed;
import io.mirroredqueue.broker.restart.StopVerdict.Blocked;
import io.mirroredqueue.broker.restart.StopVerdict.Reason;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.NodeView;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** May this node stop? Rolls, scale-down, the agent's hold and status all ask here. */
public final class StopRule {
  private final Snapshot snapshot;
  private final Copies copies;
  private final List<String> running;
  private final boolean shutdown;

  private StopRule(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.copies = new Copies(snapshot);
    this.running = snapshot.running();
    this.shutdown = everyoneStopping(snapshot);
  }

  public static StopVerdict mayStop(Snapshot snapshot, String node) {
    return new StopRule(snapshot).verdict(node);
  }

  /** Nobody is staying, so no wait for copies or majorities can succeed. Once begun, it holds. */
  public static boolean everyoneStopping(Snapshot snapshot) {
    // A peer that is slow to answer is missing from the views, and is not stopping for that.
    return (snapshot.agreed()
            && snapshot.nodes().stream().allMatch(node -> node.stopping() != Stopping.NO))
        || snapshot.nodes().stream().anyMatch(NodeView::closed);
  }

  private StopVerdict verdict(String node) {
    if (!snapshot.agreed()) {
      return new Blocked(Reason.PARTITION, List.of(), List.of());
    }
    if (!running.contains(node)) {
      return new Allowed(List.of());
    }
    var leaving = nodes(peer -> peer.stopping() == Stopping.LEAVING && !peer.name().equals(node));
    if (!leaving.isEmpty()) {
      return new Blocked(Reason.OTHER_NODE_FIRST, leaving, List.of());
    }
    return obstacle(node)
        .or(() -> ahead(node))
        .map(StopVerdict.class::cast)
        .orElseGet(() -> new Allowed(offlineMeanwhile(node)));
  }

  private Optional<Blocked> obstacle(String node) {
    if (shutdown) {
      return openClients().or(() -> leaderChanging(node)).or(() -> unsafePromotion(node));
    }
    return majority(node)
        .or(() -> leaderChanging(node))
        .or(() -> quorum(node))
        .or(() -> onlyFullCopy(node));
  }

  /** Of the held nodes that could go, one goes at a time, and the others decide again after it. */
  private Optional<Blocked> ahead(String node) {
    var held = nodes(peer -> peer.running() && peer.stopping() != Stopping.NO);
    var order =
        Comparator.comparing((String name) -> shutdown && holdsUnsyncedMirror(name))
            .thenComparing(NodeNames.BY_ORDINAL);
    if (snapshot.node(node).filter(view -> view.stopping() == Stopping.LEAVING).isPresent()) {
      return Optional.empty();
    }
    return held.stream()
        .filter(
            peer -> !peer.equals(node) && (!held.contains(node) || order.compare(peer, node) > 0))
        .filter(peer -> obstacle(peer).isEmpty())
        .max(order)
        .map(peer -> new Blocked(Reason.OTHER_NODE_FIRST, List.of(peer), List.of()));
  }

  /** While a client can still publish, the last node to stop would get messages of its own. */
  private Optional<Blocked> openClients() {
    var open = nodes(peer -> peer.running() && peer.stopping() != Stopping.NO && !peer.closed());
    return open.isEmpty()
        ? Optional.empty()
        : Optional.of(new Blocked(Reason.CLIENTS_OPEN, open, List.of()));
  }

  /** With one or two members no majority survives any stop, so none is waited for. */
  private Optional<Blocked> majority(String node) {
    int members = snapshot.members().size();
    if (members <= 2 || NodeNames.isMajority(running.size() - 1, members)) {
      return Optional.empty();
    }
    var absent =
        snapshot.members().stream()
            .filter(member -> !running.contains(member) && !member.equals(node))
            .toList();
    return Optional.of(new Blocked(Reason.MAJORITY, absent, List.of()));
  }

  private Optional<Blocked> leaderChanging(String node) {
    var shifting = snapshot.shifting();
    return blocked(
        Reason.LEADER_CHANGING,
        queue ->
            shifting.contains(queue.id())
                || (queue.classic() && queue.down() && queue.synced().contains(node)));
  }

  private Optional<Blocked> quorum(String node) {
    return blocked(
        Reason.QUORUM,
        queue -> queue.replicated() && queue.holders().size() > 2 && losesQuorum(queue, node));
  }

  private Optional<Blocked> onlyFullCopy(String node) {
    return blocked(
        Reason.ONLY_FULL_COPY,
        queue ->
            leads(node, queue)
                && ((copies.mirrored(queue) && !queue.heirIsSynced()) || promotesUnsynced(queue)));
  }

  private Optional<Blocked> unsafePromotion(String node) {
    return blocked(Reason.ONLY_FULL_COPY, queue -> leads(node, queue) && promotesUnsynced(queue));
  }

  /** A stopping leader takes its mirrors down with it only when none at all is synchronised. */
  private static boolean promotesUnsynced(Queue queue) {
    var mirroring = queue.mirroring();
    return !queue.mirrors().isEmpty()
        && !queue.heirIsSynced()
        && (!queue.synced().isEmpty() || (mirroring != null && mirroring.unsafeOnShutdown()));
  }

  private List<QueueId> offlineMeanwhile(String node) {
    return queues(
        queue ->
            queue.durable()
                && (queue.replicated()
                    ? losesQuorum(queue, node)
                    : leads(node, queue) && !queue.heirIsSynced()));
  }

  private boolean losesQuorum(Queue queue, String node) {
    var members = queue.holders();
    long left =
        members.stream().filter(member -> running.contains(member) && !member.equals(node)).count();
    return !queue.down() && members.contains(node) && !NodeNames.isMajority(left, members.size());
  }

  private boolean holdsUnsyncedMirror(String node) {
    return snapshot.queues().stream()
        .anyMatch(queue -> queue.classic() && queue.unsynced().contains(node));
  }

  private static boolean leads(String node, Queue queue) {
    return queue.classic() && !queue.down() && queue.leader().equals(node);
  }

  private Optional<Blocked> blocked(Reason reason, Predicate<Queue> blocks) {
    var queues = queues(blocks);
    var alarms = reason == Reason.ONLY_FULL_COPY ? snapshot.alarms() : List.<String>of();
    return queues.isEmpty() ? Optional.empty() : Optional.of(new Blocked(reason, alarms, queues));
  }

  private List<QueueId> queues(Predicate<Queue> test) {
    return snapshot.queues().stream().filter(test).map(Queue::id).toList();
  }

  private List<String> nodes(Predicate<NodeView> test) {
    return snapshot.nodes().stream().filter(test).map(NodeView::name).toList();
  }
}
