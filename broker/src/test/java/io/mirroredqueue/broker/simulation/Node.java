package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.util.List;

/** One pod's place in the cluster: its volume, its container and the broker's VM inside. */
final class Node {
  enum Volume {
    BLANK,
    MEMBER,
    RETIRED
  }

  enum Vm {
    OFF,
    BOOTING,
    RUNNING,
    PAUSED,
    RETIRED
  }

  final String name;
  Volume volume = Volume.BLANK;
  Ledger ledger;
  long lastInCluster;

  boolean hasPod;
  boolean terminating;
  int revision;
  boolean agentUp;
  int startsAt;
  int reconnectsAt;
  boolean cutOff;

  Vm vm = Vm.OFF;
  int bootsAt;
  boolean forced;
  Stopping stopping = Stopping.NO;
  boolean closed;
  int alarmUntil;

  Node(String name) {
    this.name = name;
    this.ledger = Ledger.empty(List.of(name));
  }

  boolean running() {
    return vm == Vm.RUNNING;
  }

  boolean reaches(Node peer) {
    return peer == this || (!cutOff && !peer.cutOff);
  }

  @Override
  public String toString() {
    return name;
  }
}
