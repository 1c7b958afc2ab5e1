package io.mirroredqueue.agent;

import io.mirroredqueue.broker.protocol.NodeStatus;

/** Remembers when the node was first seen in its present phase. */
final class PhaseClock {
  private NodeStatus.Phase phase = NodeStatus.Phase.UNKNOWN;
  private long since;

  synchronized long since(NodeStatus.Phase now) {
    if (now != phase) {
      phase = now;
      since = System.currentTimeMillis();
    }
    return since;
  }
}
