package io.mirroredqueue.broker.snapshot;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The broker's notes on migrations that have begun and not ended. */
public record Migrations(@Nullable Hold hold, List<Run> runs) {
  public static final Migrations NONE = new Migrations(null, List.of());

  /** The vhost whose clients are shut out now, since a time in epoch milliseconds. */
  public record Hold(String owner, String vhost, long since) {}

  /**
   * One execution of a QueueMigration.
   *
   * @param nodes the size of the cluster when it began
   */
  public record Run(String owner, int nodes, List<Pause> pauses) {}

  /**
   * A hold that has ended.
   *
   * @param queues how many became quorum queues in it
   * @param failure the first thing that went wrong, or empty
   */
  public record Pause(String vhost, long since, long millis, int queues, String failure) {}

  public Optional<Run> run(String owner) {
    return runs.stream().filter(run -> run.owner().equals(owner)).findFirst();
  }

  public boolean underWay() {
    return hold != null || !runs.isEmpty();
  }
}
