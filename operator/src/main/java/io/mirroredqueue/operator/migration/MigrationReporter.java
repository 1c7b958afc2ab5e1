package io.mirroredqueue.operator.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.migration.Finding;
import io.mirroredqueue.broker.migration.Verdict;
import io.mirroredqueue.broker.snapshot.Migrations;
import io.mirroredqueue.crds.MigrationStatus;
import io.mirroredqueue.crds.QueueMigration;
import io.mirroredqueue.operator.migration.MigrationReport.Phase;
import io.mirroredqueue.operator.status.Conditions;
import io.mirroredqueue.operator.status.Events;
import io.mirroredqueue.operator.status.StatusWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Writes each QueueMigration's status. */
public final class MigrationReporter {
  /** With these, the longest names and reasons keep a status under 32 kB. */
  private static final int PLAN_BYTES = 16_000;

  private static final int PAUSES = 10;

  private final StatusWriter<MigrationStatus> statuses;
  private final Events events;

  public MigrationReporter(KubernetesClient client, Events events) {
    this.statuses = new StatusWriter<>(client);
    this.events = events;
  }

  /** This is what makes a run happen once. */
  boolean hasEnded(QueueMigration migration) {
    return Conditions.ready(conditions(migration))
        .filter(
            ready -> ready.getObservedGeneration().equals(migration.getMetadata().getGeneration()))
        .filter(
            ready ->
                Stream.of(Phase.Completed, Phase.Failed)
                    .anyMatch(end -> end.name().equals(ready.getReason())))
        .isPresent();
  }

  void forget(QueueMigration migration) {
    statuses.forget(ResourceID.fromResource(migration));
  }

  void write(QueueMigration migration, MigrationReport report) {
    long generation = migration.getMetadata().getGeneration();
    var before = conditions(migration);
    var phase = report.phase();
    var conditions =
        new Conditions(before, generation)
            .progress(
                phase == Phase.Planned || phase == Phase.Completed,
                phase == Phase.InvalidPattern || phase == Phase.Failed,
                phase.name(),
                report.message())
            .build();
    var classic = report.classic();
    var pauses = report.pauses();
    statuses.write(
        migration,
        new MigrationStatus(
            generation,
            conditions,
            Conditions.capped(report.message()),
            classic == null ? null : count(classic, report.migrated()),
            classic == null ? List.of() : entries(classic),
            pauses.stream()
                .skip(Math.max(0, pauses.size() - PAUSES))
                .map(MigrationReporter::pause)
                .toList(),
            pauses.stream().map(Migrations.Pause::millis).max(Long::compare).orElse(null)));
    events.transition(migration, before, conditions);
  }

  private List<Condition> conditions(QueueMigration migration) {
    return statuses.current(migration).map(MigrationStatus::conditions).orElse(List.of());
  }

  private static MigrationStatus.Queues count(List<Verdict> classic, int migrated) {
    var states = classic.stream().map(Verdict::state).toList();
    return new MigrationStatus.Queues(
        Collections.frequency(states, Verdict.State.Ready),
        Collections.frequency(states, Verdict.State.Changed),
        Collections.frequency(states, Verdict.State.Blocked),
        migrated);
  }

  private static List<MigrationStatus.Entry> entries(List<Verdict> classic) {
    var entries = new ArrayList<MigrationStatus.Entry>();
    int room = PLAN_BYTES;
    for (var verdict :
        classic.stream().sorted(Comparator.comparing(Verdict::state).reversed()).toList()) {
      var entry =
          new MigrationStatus.Entry(
              Wording.printable(verdict.queue().vhost()),
              Wording.printable(verdict.queue().name()),
              verdict.state().name(),
              verdict.reasons().stream().map(Finding::describe).toList());
      room -= Json.write(entry).getBytes(UTF_8).length;
      if (room < 0) {
        break;
      }
      entries.add(entry);
    }
    return entries;
  }

  private static MigrationStatus.Pause pause(Migrations.Pause pause) {
    return new MigrationStatus.Pause(
        Wording.printable(pause.vhost()),
        Instant.ofEpochMilli(pause.since()).toString(),
        pause.millis(),
        pause.queues(),
        pause.failure().isEmpty() ? null : Conditions.capped(Wording.printable(pause.failure())));
  }
}
