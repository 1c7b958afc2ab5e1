package io.mirroredqueue.operator.migration;

import io.mirroredqueue.broker.migration.Verdict;
import io.mirroredqueue.broker.snapshot.Migrations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What there is to say about one QueueMigration.
 *
 * @param classic the verdicts on the matching queues that are still classic, if they are known
 */
record MigrationReport(
    Phase phase,
    String message,
    @Nullable List<Verdict> classic,
    int migrated,
    List<Migrations.Pause> pauses) {

  /** Spelled as in conditions. */
  enum Phase {
    Waiting,
    InvalidPattern,
    Planned,
    Migrating,
    Completed,
    Failed
  }

  static MigrationReport waiting(String what) {
    return unmeasured(Phase.Waiting, "Waiting for " + what);
  }

  static MigrationReport unmeasured(Phase phase, String message) {
    return new MigrationReport(phase, message, null, 0, List.of());
  }
}
