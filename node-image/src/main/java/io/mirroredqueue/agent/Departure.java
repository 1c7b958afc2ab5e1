package io.mirroredqueue.agent;

import io.mirroredqueue.broker.mirrors.Repair;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/** Holds back a stop until the stop rule allows it, and starts the syncs that it waits for. */
final class Departure {
  private static final Duration POLL = Duration.ofMillis(200);

  /** Pods that are deleted together get their signals within about this. */
  private static final Duration SIGNAL_SKEW = Duration.ofMillis(500);

  /** Kept back from the grace period, so that the broker can still stop in good order. */
  private static final Duration STOP_RESERVE = Duration.ofSeconds(20);

  /** How long a stop of the whole cluster waits for anything but a peer's stop or a needed sync. */
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(30);

  private static final int MAX_CONCURRENT_SYNCS = 2;

  private final Settings settings;
  private final BrokerNode node;
  private final Bridge bridge;
  private final LedgerKeeper ledger;
  private boolean closed;
  private Instant lastProgress = Instant.now();
  private Duration pause = POLL;
  private String lastSaid = "";

  Departure(Settings settings, BrokerNode node, Bridge bridge, LedgerKeeper ledger) {
    this.settings = settings;
    this.node = node;
    this.bridge = bridge;
    this.ledger = ledger;
  }

  /** Answers SIGTERM. It needs neither the operator nor any Service. */
  synchronized void leave() {
    var deadline = Instant.now().plusSeconds(settings.config().graceSeconds()).minus(STOP_RESERVE);
    pause = SIGNAL_SKEW;
    while (running()) {
      if (Instant.now().isAfter(deadline)
          || (closed && Instant.now().isAfter(lastProgress.plus(SHUTDOWN_PATIENCE)))) {
        Log.say("out of time; stopping although " + lastSaid);
        break;
      }
      try {
        bridge.announce(Stopping.HOLDING);
        Pause.of(pause);
        pause = POLL;
        if (mayGo()) {
          break;
        }
      } catch (IOException e) {
        say("the cluster's state is unknown: " + e.getMessage());
        Pause.of(POLL);
      }
    }
    Log.say("stopping");
    ledger.freeze();
    node.end();
  }

  /**
   * Stops the broker for a scale-down, unless the cluster has changed since the operator looked.
   */
  synchronized void retire() throws IOException {
    if (node.status().in(Phase.RUNNING)) {
      try {
        if (commit()) {
          node.retire();
        }
      } finally {
        bridge.announce(Stopping.NO);
      }
    }
  }

  /** A VM that is too busy to answer still holds its queues. */
  private boolean running() {
    return bridge
        .local()
        .map(local -> local.state() == Bridge.Local.State.RUNNING)
        .orElseGet(node::mayBeRunning);
  }

  private boolean mayGo() throws IOException {
    var snapshot = bridge.snapshot();
    if (!closed && StopRule.everyoneStopping(snapshot)) {
      close();
      snapshot = bridge.snapshot();
    }
    if (!(StopRule.mayStop(snapshot, settings.node()) instanceof StopVerdict.Blocked blocked)) {
      return commit();
    }
    say(blocked.explain());
    var needed = blocked.needed();
    if (!needed.isEmpty() || blocked.reason() == StopVerdict.Reason.OTHER_NODE_FIRST) {
      lastProgress = Instant.now();
    }
    var tasks = Repair.plan(snapshot, MAX_CONCURRENT_SYNCS, needed, needed::contains);
    if (!tasks.isEmpty()) {
      bridge.forward(new Command.Work(tasks));
      pause = Duration.ZERO; // The call itself waited for them.
    }
    return false;
  }

  /** Says so first and looks second: of two nodes that do this at once, one sees the other. */
  private boolean commit() throws IOException {
    bridge.announce(Stopping.LEAVING);
    return StopRule.mayStop(bridge.snapshot(), settings.node()) instanceof StopVerdict.Allowed;
  }

  private void close() throws IOException {
    Log.say("the whole cluster is stopping; closing client connections");
    node.closing();
    ledger.freeze();
    bridge.closeClients();
    bridge.announceClosed();
    closed = true;
    lastProgress = Instant.now();
  }

  private void say(String reason) {
    if (!reason.equals(lastSaid)) {
      Log.say("holding the stop: " + reason);
      lastSaid = reason;
    }
  }
}
