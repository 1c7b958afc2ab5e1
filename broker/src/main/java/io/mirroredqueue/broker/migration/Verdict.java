package io.mirroredqueue.broker.migration;

import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.List;
import java.util.stream.Stream;

/** What a migration would make of one queue. */
public record Verdict(QueueId queue, long messages, Role role, List<Finding> findings) {
  public enum State {
    Ready,
    Changed,
    Blocked
  }

  /** Its part in dead-lettering, from the queues that are swapped first to those swapped last. */
  public enum Role {
    /** Sends dead letters even while no client is connected. */
    TIMER,
    SENDER,
    RECEIVER,
    NONE
  }

  public State state() {
    if (findings.isEmpty()) {
      return State.Ready;
    }
    return findings.stream().anyMatch(Finding::blocks) ? State.Blocked : State.Changed;
  }

  public boolean movable() {
    return state() != State.Blocked;
  }

  /** The findings that explain its state. */
  public List<Finding> reasons() {
    boolean blocked = !movable();
    return findings.stream().filter(finding -> finding.blocks() == blocked).toList();
  }

  Verdict with(List<Finding> more) {
    return new Verdict(
        queue, messages, role, Stream.concat(findings.stream(), more.stream()).toList());
  }
}
