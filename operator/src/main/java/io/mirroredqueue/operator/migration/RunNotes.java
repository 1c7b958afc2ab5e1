package io.mirroredqueue.operator.migration;

import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.snapshot.Migrations;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * A run's two notes in the broker: the queues that it began with, and its pauses, which the broker
 * adds.
 */
final class RunNotes {
  private record Planned(List<QueueId> queues) {}

  private RunNotes() {}

  static void begin(ManagementClient broker, Migrations.Run run, List<QueueId> queues)
      throws IOException {
    broker.putNote("planned/" + run.owner(), new Planned(queues));
    broker.putNote("migration/" + run.owner(), run);
  }

  static Set<QueueId> planned(ManagementClient broker, String owner) throws IOException {
    return Set.copyOf(
        broker.note("planned/" + owner, Planned.class).map(Planned::queues).orElse(List.of()));
  }

  static void clear(ManagementClient broker, String owner) throws IOException {
    broker.deleteNote("planned/" + owner);
    broker.deleteNote("migration/" + owner);
  }
}
