package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.membership.BootGate;
import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.mirrors.Repair;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.simulation.Node.Vm;
import io.mirroredqueue.broker.simulation.Node.Volume;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Calls the rules in the order in which the node image's agent does. */
final class Agent {
  private static final int SHUTDOWN_PATIENCE_TICKS = 15;

  final Node node;
  private final Broker broker;
  private final Clock clock;
  private final List<Agent> all;
  private final BiFunction<Snapshot, String, StopVerdict> stopRule;
  private boolean joining;
  private int gateSince;
  private int lastProgress;
  private Phase shown;
  private long since;

  Agent(
      Node node,
      Broker broker,
      List<Agent> all,
      BiFunction<Snapshot, String, StopVerdict> stopRule) {
    this.node = node;
    this.broker = broker;
    this.clock = broker.clock;
    this.all = all;
    this.stopRule = stopRule;
  }

  NodeStatus status() {
    var phase = phase();
    if (phase != shown) {
      shown = phase;
      since = clock.millis();
    }
    return new NodeStatus(
        node.name,
        phase,
        since,
        "",
        "3.13.7",
        node.ledger.members(),
        node.running() ? Broker.names(broker.running()) : List.of(),
        List.of(),
        phase == Phase.RUNNING ? 0 : node.lastInCluster,
        false);
  }

  private Phase phase() {
    if (node.closed) {
      return Phase.CLOSING;
    }
    return switch (node.vm) {
      case RUNNING -> Phase.RUNNING;
      case PAUSED -> Phase.PAUSED;
      case RETIRED -> Phase.RETIRED;
      case BOOTING ->
          joining || node.forced || !clock.reached(node.bootsAt) || broker.canLoadTables(node)
              ? Phase.BOOTING
              : Phase.WAITING;
      case OFF ->
          switch (node.volume) {
            case BLANK -> Phase.BLANK;
            case RETIRED -> Phase.RETIRED;
            case MEMBER -> Phase.WAITING;
          };
    };
  }

  void open() {
    node.agentUp = true;
    joining = false;
    shown = null;
    gateSince = clock.now;
  }

  void tick() {
    if (node.terminating) {
      leave();
    } else if (joining && clock.reached(node.bootsAt)) {
      finishJoining();
    } else if (node.vm == Vm.OFF && node.volume == Volume.MEMBER) {
      passGate();
    }
  }

  void keepLedger() {
    if (node.running() && !node.closed) {
      node.lastInCluster = clock.millis();
      node.ledger = Ledger.of(broker.snapshot(node));
    }
  }

  void obey(Command command) {
    var phase = phase();
    boolean stuck = phase == Phase.WAITING || phase == Phase.PAUSED;
    if (command instanceof Command.Work work && node.running()) {
      broker.tasks.start(node, work.tasks());
    } else if (command instanceof Command.Forget forget && node.running()) {
      broker.forget(forget, node);
    } else if (command instanceof Command.Found && phase == Phase.BLANK) {
      Violation.unless(
          broker.members.stream().noneMatch(member -> member.volume == Volume.MEMBER),
          "founded a second cluster");
      broker.reset();
      becomeMember();
    } else if (command instanceof Command.Join
        && (phase == Phase.BLANK || phase == Phase.RETIRED)) {
      Violation.unless(!broker.members.contains(node), "erased " + node + ", which is a member");
      wipe();
      joining = true;
      broker.start(node);
    } else if (command instanceof Command.BootWithout without && stuck) {
      forceBoot(without.lost());
    } else if (command instanceof Command.ForceBoot && stuck) {
      forceBoot(List.of());
    } else if (command instanceof Command.Retire && phase == Phase.RUNNING && !node.terminating) {
      if (commit()) {
        node.volume = Volume.RETIRED;
        stop(Vm.RETIRED);
      }
      node.stopping = Stopping.NO;
    } else if (command instanceof Command.Restart
        && (phase == Phase.RUNNING || phase == Phase.RETIRED || phase == Phase.PAUSED)) {
      broker.stop(List.of(node), Vm.OFF, true);
      node.volume = Volume.MEMBER;
      gateSince = clock.now;
    }
  }

  void wipe() {
    node.volume = Volume.BLANK;
    node.ledger = Ledger.empty(List.of(node.name));
    node.lastInCluster = 0;
    node.forced = false;
    broker.queues.forEach(queue -> queue.erase(node));
  }

  void becomeMember() {
    node.volume = Volume.MEMBER;
    broker.admit(node);
    node.ledger = Ledger.empty(Broker.names(broker.members));
    node.lastInCluster = clock.millis();
  }

  /** The container has ended, and the broker with it. */
  void exited() {
    node.agentUp = false;
    node.stopping = Stopping.NO;
    node.closed = false;
    node.hasPod &= !node.terminating;
    node.terminating = false;
  }

  private void finishJoining() {
    joining = false;
    if (broker.members.stream().allMatch(member -> member.running() && node.reaches(member))) {
      becomeMember();
    } else {
      node.vm = Vm.OFF;
    }
  }

  private void passGate() {
    var peers = node.ledger.members().stream().filter(peer -> !peer.equals(node.name)).toList();
    var answers = new TreeMap<String, NodeStatus>();
    all.stream()
        .filter(
            peer -> peers.contains(peer.node.name) && peer.node.agentUp && node.reaches(peer.node))
        .forEach(peer -> answers.put(peer.node.name, peer.status()));
    if (BootGate.anyRunning(answers)) {
      gateSince = clock.now;
    }
    if (BootGate.waitingFor(peers, answers, Clock.TICK.multipliedBy(clock.now - gateSince))
        .isEmpty()) {
      broker.start(node);
    }
  }

  private void forceBoot(List<String> lost) {
    var kept = new TreeMap<String, Set<QueueId>>();
    for (var name : lost.isEmpty() ? List.<String>of() : node.ledger.holdersBesides(lost)) {
      var holder = broker.node(name);
      if (!holder.agentUp || !node.reaches(holder)) {
        return;
      }
      kept.put(
          name,
          broker.queues.stream()
              .filter(queue -> queue.isMarkedOn(holder))
              .map(queue -> queue.id)
              .collect(Collectors.toSet()));
    }
    for (var heir : node.ledger.heirs(kept)) {
      broker
          .queue(heir.queue())
          .filter(queue -> queue.down && lost.contains(queue.leader.name))
          .ifPresent(queue -> queue.leader = broker.node(heir.node()));
    }
    node.forced = true;
    broker.start(node);
  }

  private void leave() {
    if (node.running() && node.stopping == Stopping.NO) {
      node.stopping = Stopping.HOLDING;
    } else if (!node.running()
        || (node.closed && clock.reached(lastProgress + SHUTDOWN_PATIENCE_TICKS))
        || mayGo()) {
      keepLedger();
      stop(Vm.OFF);
      exited();
    }
  }

  private boolean mayGo() {
    node.stopping = Stopping.HOLDING;
    if (!node.closed && StopRule.everyoneStopping(broker.snapshot(node))) {
      keepLedger();
      node.closed = true;
      lastProgress = clock.now;
    }
    var snapshot = broker.snapshot(node);
    if (!(stopRule.apply(snapshot, node.name) instanceof StopVerdict.Blocked blocked)) {
      return commit();
    }
    var needed = blocked.needed();
    if (!needed.isEmpty() || blocked.reason() == StopVerdict.Reason.OTHER_NODE_FIRST) {
      lastProgress = clock.now;
    }
    broker.tasks.start(node, Repair.plan(snapshot, 2, needed, needed::contains));
    return false;
  }

  private boolean commit() {
    node.stopping = Stopping.LEAVING;
    return stopRule.apply(broker.snapshot(node), node.name) instanceof StopVerdict.Allowed;
  }

  /** Unless the whole cluster is stopping, a stop of ours leaves serving all that can be. */
  private void stop(Vm state) {
    boolean guarded = node.running() && !node.closed && broker.members.size() > 2;
    var memberNames = Broker.names(broker.members);
    var serving =
        broker.queues.stream()
            .filter(
                queue ->
                    !queue.down
                        && queue.mirroring != null
                        && queue.mirroring.wanted(memberNames) > 1)
            .toList();
    boolean hadQuorum = broker.replicas.size() > 2 && broker.hasQuorum();
    broker.stop(List.of(node), state, true);
    Violation.unless(
        !guarded
            || (serving.stream().noneMatch(queue -> queue.down)
                && (!hadQuorum || broker.hasQuorum())),
        "the stop of " + node + " took a queue offline");
  }
}
