package io.mirroredqueue.operator.migration;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.migration.Batches;
import io.mirroredqueue.broker.migration.MigrationPlan;
import io.mirroredqueue.broker.migration.Survey;
import io.mirroredqueue.broker.migration.Verdict;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.snapshot.Migrations;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.crds.MigrationSpec;
import io.mirroredqueue.operator.cluster.BrokerAccess;
import io.mirroredqueue.operator.migration.MigrationReport.Phase;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One generation of one QueueMigration. Its fields are caches of what the broker has. */
final class Execution {
  private static final Duration PLAN_AGAIN = Duration.ofMinutes(1);

  /**
   * A consumer that attaches between a plan and its pause goes unseen, so a pause needs a new plan.
   */
  private static final Duration FRESH = Duration.ofSeconds(3);

  private record Surveyed(Instant at, @Nullable String invalid, MigrationPlan plan) {}

  private final String owner;
  private final MigrationSpec spec;
  private final Lane lane;

  private volatile @Nullable Surveyed surveyed;
  private volatile @Nullable Set<QueueId> planned;

  Execution(String owner, MigrationSpec spec, Lane lane) {
    this.owner = owner;
    this.spec = spec;
    this.lane = lane;
  }

  /** {@code itsTurn} if no older QueueMigration of the cluster is waiting to run. */
  MigrationReport advance(
      Observation observation,
      BrokerAccess access,
      Progress cluster,
      int replicas,
      boolean itsTurn) {
    var snapshot = access.snapshot();
    var last = surveyed;
    if (last != null && last.invalid() != null) {
      return MigrationReport.unmeasured(
          Phase.InvalidPattern, "spec.pattern is not a regular expression: " + last.invalid());
    }
    var run = snapshot.migrations().run(owner);
    if (run.isPresent()) {
      return carryOn(observation, access, run.get(), Math.min(replicas, run.get().nodes()));
    }
    var obstacle =
        spec.execute() ? notYet(snapshot, cluster, replicas, itsTurn) : Optional.<String>empty();
    boolean begin = spec.execute() && obstacle.isEmpty();
    if (last == null || olderThan(last, begin ? FRESH : PLAN_AGAIN)) {
      lane.offer(observation, () -> survey(access));
    } else if (begin) {
      var queues = last.plan().movable().stream().map(Verdict::queue).toList();
      lane.offer(
          observation,
          () ->
              access.call(
                  broker ->
                      RunNotes.begin(
                          broker,
                          new Migrations.Run(owner, snapshot.members().size(), List.of()),
                          queues)));
    }
    if (last == null) {
      return MigrationReport.waiting("the plan" + trouble());
    }
    var absent =
        spec.vhosts().stream()
            .filter(vhost -> !vhost.equals(Claim.EVERY_VHOST) && !snapshot.vhosts().contains(vhost))
            .toList();
    var message =
        spec.execute()
            ? obstacle.map(what -> "Waiting for " + what).orElse("Beginning")
            : last.plan().summary()
                + (absent.isEmpty()
                    ? ""
                    : "; there is no vhost " + Wording.printable(Wording.some(absent)));
    return new MigrationReport(
        spec.execute() ? Phase.Waiting : Phase.Planned,
        message + trouble(),
        last.plan().verdicts(),
        0,
        List.of());
  }

  private Optional<String> notYet(
      Snapshot snapshot, Progress cluster, int replicas, boolean itsTurn) {
    if (!itsTurn || snapshot.migrations().underWay()) {
      return Optional.of("another QueueMigration to end");
    }
    if (cluster.reason() != Progress.Reason.Ready) {
      return Optional.of("the cluster: " + cluster.message());
    }
    return spec.vhosts().stream()
        .filter(vhost -> !vhost.equals(Claim.EVERY_VHOST) && !snapshot.vhosts().contains(vhost))
        .findFirst()
        .map(vhost -> "vhost " + Wording.printable(vhost) + " to be created")
        .or(() -> Batches.obstacle(snapshot, replicas));
  }

  private MigrationReport carryOn(
      Observation observation, BrokerAccess access, Migrations.Run run, int nodes) {
    var snapshot = access.snapshot();
    var ours = planned;
    if (ours == null) {
      lane.offer(
          observation, () -> access.call(broker -> planned = RunNotes.planned(broker, owner)));
      return MigrationReport.unmeasured(Phase.Migrating, "Reading the run's notes" + trouble());
    }
    var last = surveyed;
    var classic =
        snapshot.queues().stream()
            .filter(queue -> ours.contains(queue.id()) && queue.classic())
            .map(Queue::id)
            .collect(Collectors.toSet());
    int migrated =
        (int)
            snapshot.queues().stream()
                .filter(queue -> ours.contains(queue.id()) && queue.replicated())
                .count();
    var verdicts =
        last == null
            ? null
            : last.plan().verdicts().stream()
                .filter(
                    verdict -> !ours.contains(verdict.queue()) || classic.contains(verdict.queue()))
                .toList();
    BiFunction<Phase, String, MigrationReport> report =
        (phase, message) -> new MigrationReport(phase, message, verdicts, migrated, run.pauses());
    var progress = "Migrated " + migrated + " of " + Wording.count(ours.size(), "queue");

    var hold = snapshot.migrations().hold();
    if (hold != null) {
      return report.apply(
          Phase.Migrating,
          "Clients of vhost "
              + Wording.printable(hold.vhost())
              + " are shut out since "
              + Instant.ofEpochMilli(hold.since()).truncatedTo(ChronoUnit.SECONDS));
    }
    var hopeless = Batches.hopeless(run);
    if (hopeless.isPresent()) {
      return report.apply(
          Phase.Failed,
          progress + ", and gave up on the others, which are unchanged: " + hopeless.get());
    }
    var obstacle = classic.isEmpty() ? Optional.<String>empty() : Batches.obstacle(snapshot, nodes);
    if (obstacle.isPresent()) {
      return report.apply(Phase.Migrating, progress + "; waiting for " + obstacle.get());
    }
    var resting = Batches.resting(run, Instant.now());
    if (!classic.isEmpty() && classic.stream().allMatch(queue -> resting.contains(queue.vhost()))) {
      return report.apply(Phase.Migrating, progress + "; letting clients catch up");
    }
    if (last == null || verdicts == null || (!classic.isEmpty() && olderThan(last, FRESH))) {
      lane.offer(observation, () -> survey(access));
      return report.apply(Phase.Migrating, progress + trouble());
    }
    var left =
        verdicts.stream()
            .filter(verdict -> classic.contains(verdict.queue()) && verdict.movable())
            .toList();
    if (left.isEmpty()) {
      return report.apply(Phase.Completed, conclusion(migrated, verdicts.size(), run));
    }
    Batches.next(run, left, Instant.now())
        .ifPresent(batch -> lane.offer(observation, () -> pause(access, last.plan(), batch)));
    return report.apply(Phase.Migrating, progress + trouble());
  }

  private static String conclusion(int migrated, int left, Migrations.Run run) {
    var longest = run.pauses().stream().mapToLong(Migrations.Pause::millis).max();
    return "Migrated "
        + Wording.count(migrated, "queue")
        + (left == 0 ? "" : "; " + left + " stayed classic")
        + (longest.isEmpty()
            ? ""
            : String.format(
                Locale.ROOT, "; the longest pause took %.1f s", longest.getAsLong() / 1000.0));
  }

  private static void pause(BrokerAccess access, MigrationPlan plan, Command.Migrate batch)
      throws IOException {
    access.call(
        broker -> {
          for (var twin : plan.twins()) {
            if (twin.vhost().equals(batch.vhost())) {
              broker.putPolicy(twin);
            }
          }
        });
    access.agent().send(batch);
  }

  private void survey(BrokerAccess access) throws IOException {
    var agent = access.agent();
    var survey = agent.survey(new Survey.Scope(spec.vhosts(), spec.pattern()));
    // The snapshot comes second, so that it has every queue which the survey has.
    var plan =
        survey.invalid() == null
            ? MigrationPlan.of(agent.snapshot(null).snapshot(), survey)
            : new MigrationPlan(List.of(), List.of(), List.of());
    surveyed = new Surveyed(Instant.now(), survey.invalid(), plan);
  }

  private static boolean olderThan(Surveyed last, Duration age) {
    return last.at().plus(age).isBefore(Instant.now());
  }

  private String trouble() {
    return lane.failure().map(failure -> " (last attempt: " + failure + ")").orElse("");
  }
}
