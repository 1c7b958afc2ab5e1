package io.mirroredqueue.broker.restart;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.List;
import java.util.Set;

public sealed interface StopVerdict {
  /** The durable queues that no wait could keep available are {@code offlineMeanwhile}. */
  record Allowed(List<QueueId> offlineMeanwhile) implements StopVerdict {}

  record Blocked(Reason reason, List<String> nodes, List<QueueId> queues) implements StopVerdict {
    /** The queues whose repair would lift the block. */
    public Set<QueueId> needed() {
      return reason == Reason.ONLY_FULL_COPY ? Set.copyOf(queues) : Set.of();
    }

    public String explain() {
      var named = Wording.some(queues);
      var peers = Wording.some(nodes);
      return switch (reason) {
        case PARTITION -> "the nodes disagree about who is running, as in a partition";
        case OTHER_NODE_FIRST -> peers + " must stop first";
        case CLIENTS_OPEN ->
            "the whole cluster is stopping, and " + peers + " has yet to close its clients";
        case LEADER_CHANGING -> "copies of " + named + " are changing hands";
        case MAJORITY -> "the cluster would lose its majority while " + peers + " is not running";
        case QUORUM -> named + " would lose its quorum";
        case ONLY_FULL_COPY ->
            "it holds the only synchronised copy of "
                + named
                + (nodes.isEmpty()
                    ? ""
                    : ", and syncs wait for the memory or disk alarm on " + peers + " to clear");
      };
    }
  }

  enum Reason {
    PARTITION,
    OTHER_NODE_FIRST,
    CLIENTS_OPEN,
    LEADER_CHANGING,
    MAJORITY,
    QUORUM,
    ONLY_FULL_COPY
  }
}
