package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.simulation.Node.Vm;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.NodeView;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The RabbitMQ cluster: one shared database, and what it does as nodes come and go. */
final class Broker {
  static final QueueId QUORUM_QUEUE = new QueueId("/", "quorum");

  final Clock clock;
  final List<Node> nodes = NodeNames.first(5, "mq").stream().map(Node::new).toList();
  final List<Node> members = new ArrayList<>();
  final List<ClassicQueue> queues = new ArrayList<>();
  final List<Node> replicas = new ArrayList<>();
  final Policies policies = new Policies(this);
  final Tasks tasks = new Tasks(this);

  /** The nodes that ran last. Mnesia starts only when all of them are back. */
  private List<Node> lastUp = List.of();

  Broker(Clock clock) {
    this.clock = clock;
  }

  static List<String> names(List<Node> nodes) {
    return nodes.stream().map(node -> node.name).toList();
  }

  Node node(String name) {
    return nodes.get(NodeNames.ordinal(name));
  }

  List<Node> running() {
    return nodes.stream().filter(Node::running).toList();
  }

  boolean alarmed() {
    return nodes.stream().anyMatch(this::alarmed);
  }

  private boolean alarmed(Node node) {
    return node.running() && !clock.reached(node.alarmUntil);
  }

  Optional<ClassicQueue> queue(QueueId id) {
    return queues.stream().filter(queue -> queue.id.equals(id)).findFirst();
  }

  void declare(String name, Node leader) {
    var queue = new ClassicQueue(this, new QueueId("/", name), leader);
    queues.add(queue);
    policies.apply(queue);
  }

  boolean hasQuorum() {
    return NodeNames.isMajority(replicas.stream().filter(Node::running).count(), replicas.size());
  }

  Snapshot snapshot(Node observer) {
    var memberNames = names(members);
    var sees = names(running());
    var views =
        members.stream()
            .filter(node -> node.vm != Vm.OFF && observer.reaches(node))
            .map(
                node ->
                    new NodeView(
                        node.name,
                        node.running(),
                        memberNames,
                        sees,
                        false,
                        node.stopping,
                        node.closed,
                        alarmed(node),
                        tasks.on(node),
                        List.of()))
            .toList();
    var all = new ArrayList<Queue>();
    queues.forEach(queue -> all.add(queue.view()));
    if (!replicas.isEmpty()) {
      var others = names(replicas.subList(1, replicas.size()));
      all.add(
          new Queue(
              QUORUM_QUEUE,
              Queue.Type.REPLICATED,
              true,
              false,
              !hasQuorum(),
              replicas.get(0).name,
              others,
              others,
              null,
              List.of(),
              null,
              0));
    }
    return new Snapshot(
        observer.name,
        memberNames,
        views,
        List.of("/"),
        policies.all(),
        policies.notes(),
        all,
        null,
        null);
  }

  void start(Node node) {
    node.vm = Vm.BOOTING;
    node.bootsAt = clock.after(1, 3);
  }

  boolean canLoadTables(Node node) {
    var running = running();
    return running.isEmpty()
        ? node.forced
            || (lastUp.contains(node)
                && lastUp.stream().allMatch(peer -> peer.vm == Vm.BOOTING && node.reaches(peer)))
        : node.reaches(running.get(0));
  }

  void tick() {
    for (var node : members) {
      if (node.vm == Vm.PAUSED && seesMajority(node)) {
        start(node);
      } else if (node.vm == Vm.BOOTING && clock.reached(node.bootsAt) && canLoadTables(node)) {
        boot(node);
      }
    }
    queues.forEach(ClassicQueue::tick);
    tasks.tick();
  }

  void admit(Node node) {
    members.add(node);
    members.sort(Comparator.comparing(member -> member.name));
    boot(node);
  }

  private void boot(Node node) {
    node.vm = Vm.RUNNING;
    node.forced = false;
    for (var queue : queues) {
      queue.booted(node);
      if (queue.movedBy == node) {
        queue.movedBy = null;
        policies.apply(queue);
      }
    }
  }

  /** The brokers of these nodes stop at one moment, and their VMs are left in the given state. */
  void stop(List<Node> stopped, Vm state, boolean orderly) {
    var gone = stopped.stream().filter(Node::running).toList();
    boolean vmLost = state != Vm.RETIRED && stopped.stream().anyMatch(node -> node.vm != Vm.OFF);
    stopped.forEach(node -> node.vm = state);
    if (!gone.isEmpty()) {
      lastUp = gone;
      tasks.abandon(gone);
      queues.forEach(queue -> queue.left(gone, orderly));
    }
    if (vmLost) {
      pauseMinority();
    }
  }

  void cutOff(Node node) {
    node.cutOff = true;
    if (node.running() && running().size() > 1) {
      stop(List.of(node), Vm.PAUSED, false);
    } else {
      pauseMinority();
    }
  }

  private void pauseMinority() {
    var minority = running().stream().filter(node -> !seesMajority(node)).toList();
    if (!minority.isEmpty()) {
      stop(minority, Vm.PAUSED, false);
    }
  }

  /** Under pause_minority it is VMs that count, not running brokers. */
  private boolean seesMajority(Node node) {
    return NodeNames.isMajority(
        members.stream().filter(peer -> peer.vm != Vm.OFF && node.reaches(peer)).count(),
        members.size());
  }

  void forget(Command.Forget order, Node survivor) {
    var gone = order.nodes().stream().map(this::node).toList();
    if (gone.stream().anyMatch(Node::running)) {
      return;
    }
    var orphans = queues.stream().filter(queue -> gone.contains(queue.leader)).toList();
    // The bridge refuses to let the broker delete a queue that nobody gave up.
    if (!orphans.stream().allMatch(queue -> order.giveUp().contains(queue.id))) {
      return;
    }
    members.removeAll(gone);
    queues.removeAll(orphans);
    orphans.forEach(queue -> declare(queue.id.name(), survivor));
    if (replicas.removeAll(gone) && replicas.isEmpty()) {
      replicas.add(survivor);
    }
  }

  void reset() {
    members.clear();
    queues.clear();
    replicas.clear();
    policies.clear();
  }
}
