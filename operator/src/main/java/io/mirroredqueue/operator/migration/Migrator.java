package io.mirroredqueue.operator.migration;

import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.snapshot.Migrations;
import io.mirroredqueue.crds.QueueMigration;
import io.mirroredqueue.operator.cluster.BrokerAccess;
import io.mirroredqueue.operator.cluster.Cached;
import io.mirroredqueue.operator.migration.MigrationReport.Phase;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The part of a cluster's reconcile that plans and runs its QueueMigrations, one run at a time. */
public final class Migrator {
  private final MigrationReporter reporter;
  private final Function<String, Lane> lanes;
  private final Lane tidying;
  private final Map<String, Execution> executions = new HashMap<>();

  public Migrator(MigrationReporter reporter, Function<String, Lane> lanes) {
    this.reporter = reporter;
    this.lanes = lanes;
    this.tidying = lanes.apply("migration notes");
  }

  /**
   * Returns whether nothing is left to do.
   *
   * @param broker empty while no node can be trusted
   * @param cluster what the cluster itself is doing
   */
  public boolean reconcile(
      Cached cached, Observation observation, Optional<BrokerAccess> broker, Progress cluster) {
    var open =
        cached.all(QueueMigration.class).stream()
            .filter(migration -> !reporter.hasEnded(migration))
            .sorted(
                Comparator.comparing(migration -> migration.getMetadata().getCreationTimestamp()))
            .toList();
    var owners = open.stream().map(Migrator::owner).toList();
    executions.keySet().retainAll(owners);
    boolean settled = true;
    boolean turnIsFree = true;
    for (var migration : open) {
      var execution =
          executions.computeIfAbsent(
              owner(migration),
              owner -> new Execution(owner, migration.getSpec(), lanes.apply("migration")));
      boolean itsTurn = turnIsFree;
      var report =
          broker
              .map(
                  access ->
                      execution.advance(
                          observation,
                          access,
                          cluster,
                          cached.names().cluster().getSpec().replicas(),
                          itsTurn))
              .orElseGet(() -> MigrationReport.waiting("the cluster: " + cluster.message()));
      reporter.write(migration, report);
      settled &= report.phase() != Phase.Waiting && report.phase() != Phase.Migrating;
      turnIsFree &= !migration.getSpec().execute() || report.phase() == Phase.InvalidPattern;
    }
    return broker.map(access -> tidy(observation, access)).orElse(true) && settled;
  }

  /**
   * Clears the notes of runs that have ended or were called off. Until then they hold back rolls.
   */
  private boolean tidy(Observation observation, BrokerAccess access) {
    var migrations = access.snapshot().migrations();
    var over =
        migrations.runs().stream()
            .map(Migrations.Run::owner)
            .filter(owner -> !executions.containsKey(owner))
            .toList();
    if (!over.isEmpty() && migrations.hold() == null) {
      tidying.offer(
          observation,
          () ->
              access.call(
                  client -> {
                    for (var owner : over) {
                      RunNotes.clear(client, owner);
                    }
                  }));
    }
    return !migrations.underWay();
  }

  private static String owner(QueueMigration migration) {
    return migration.getMetadata().getUid() + "." + migration.getMetadata().getGeneration();
  }
}
