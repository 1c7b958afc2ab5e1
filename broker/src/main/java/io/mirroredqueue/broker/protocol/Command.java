package io.mirroredqueue.broker.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.List;

/**
 * All that an agent can be told to do. The list only grows, so operators work with older agents.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(Command.Found.class),
  @JsonSubTypes.Type(Command.Join.class),
  @JsonSubTypes.Type(Command.BootWithout.class),
  @JsonSubTypes.Type(Command.ForceBoot.class),
  @JsonSubTypes.Type(Command.Vacate.class),
  @JsonSubTypes.Type(Command.Retire.class),
  @JsonSubTypes.Type(Command.Restart.class),
  @JsonSubTypes.Type(Command.Forget.class),
  @JsonSubTypes.Type(Command.Work.class),
  @JsonSubTypes.Type(Command.Migrate.class),
  @JsonSubTypes.Type(Command.EnableFlags.class),
  @JsonSubTypes.Type(Command.RestoreOperatorUser.class)
})
public sealed interface Command {
  /** To a blank node: start a new cluster. */
  record Found() implements Command {}

  /** To a blank or retired node: join the cluster of a running one. */
  record Join(String seed) implements Command {}

  /** To a survivor of a stopped cluster: hand the lost nodes' queues to their mirrors, and boot. */
  record BootWithout(List<String> lost) implements Command {}

  /** To a node that waits for its peers: boot from its own data alone. */
  record ForceBoot() implements Command {}

  /** Stop the broker, if it may stop, but keep the VM up, which still counts for the majority. */
  record Retire() implements Command {}

  /** Boot again from the data on the volume: after a partition, or to undo {@link Retire}. */
  record Restart() implements Command {}

  /**
   * To a running node: remove stopped members. Refused while they lead a durable queue that is not
   * in {@code giveUp}; those are declared again, empty, with their bindings.
   */
  record Forget(List<String> nodes, List<QueueId> giveUp) implements Command {}

  /** To a departing node: take no new queue for the next 20 s. */
  record Vacate() implements Command {}

  record Work(List<Task> tasks) implements Command {}

  /** Puts the operator's broker user back, after somebody deleted or changed it. */
  record RestoreOperatorUser() implements Command {}

  /**
   * Shuts a vhost's clients out, makes quorum queues of these classic ones, and lets the clients in
   * again. The waves are swapped in order, and refilled in reverse.
   */
  record Migrate(String owner, String vhost, List<List<String>> waves) implements Command {}

  record EnableFlags(List<String> flags) implements Command {}
}
