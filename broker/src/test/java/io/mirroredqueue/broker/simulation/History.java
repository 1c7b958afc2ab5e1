package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.plan.Incident;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.snapshot.Mirroring.Mode;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A few overlapping events, and then the calm in which the cluster must become whole. */
final class History {
  /** Less than a pod's grace period, so a hold that only its deadline would end is a failure. */
  private static final int TICKS_TO_SETTLE = 250;

  private final World world;
  private final Consumer<Supplier<String>> log;

  private History(World world, Consumer<Supplier<String>> log) {
    this.world = world;
    this.log = log;
  }

  /** What went wrong in the history of this seed, if anything. */
  static Optional<String> violation(long seed, BiFunction<Snapshot, String, StopVerdict> stopRule) {
    return run(seed, stopRule, line -> {});
  }

  /** The same history, tick by tick. */
  static String trace(long seed) {
    var lines = new StringJoiner("\n", "seed " + seed + "\n", "");
    run(seed, StopRule::mayStop, line -> lines.add(line.get())).ifPresent(lines::add);
    return lines.toString();
  }

  private static Optional<String> run(
      long seed,
      BiFunction<Snapshot, String, StopVerdict> stopRule,
      Consumer<Supplier<String>> log) {
    try {
      new History(new World(new Clock(seed), stopRule), log).play();
      return Optional.empty();
    } catch (Violation violation) {
      return Optional.of(violation.getMessage());
    }
  }

  private void play() {
    var clock = world.clock;
    if (clock.chance(0.95)) {
      world.establish();
    }
    log.accept(() -> world.spec.replicas + " replicas, " + world.spec.mirroring + " " + world);
    for (int events = clock.between(1, 4); events > 0; events--) {
      tick(List.of(clock.oneOf(List.of(Event.values()))));
      for (int gap = clock.between(0, 4); gap > 0; gap--) {
        tick(List.of());
      }
    }
    if (world.spec.replicas == 0) {
      settle();
      world.spec.replicas = clock.between(1, 5);
    }
    settle();
    checkWhole();
    Violation.unless(tick(List.of()), "a settled cluster did not stay so");
  }

  private void settle() {
    for (int i = 0; i < TICKS_TO_SETTLE; i++) {
      if (tick(List.of())) {
        return;
      }
    }
    throw new Violation("never settled: " + world.operator.decide().step().progress());
  }

  /** Returns whether the operator found nothing to do. */
  private boolean tick(List<Event> events) {
    var decision = world.tick(events);
    log.accept(
        () ->
            events
                + (events.contains(Event.EDIT_POLICY) ? " " + world.spec.mirroring : "")
                + " "
                + decision
                    .map(made -> made.step().progress().message() + " " + made.step().orders())
                    .orElse("operator down")
                + "\n    "
                + world);
    decision.ifPresent(made -> answer(made.step()));
    return decision.filter(Operator.Decision::settled).isPresent();
  }

  /**
   * The user does what status asks. Consent lasts until the operator has had one chance to use it.
   */
  private void answer(Step step) {
    var incident = step.incident();
    boolean consents =
        incident != null
            && world.clock.chance(incident.kind() == Incident.Kind.ForceBoot ? 0.05 : 0.5);
    world.spec.approved = consents ? incident.id() : null;
    if (step.progress().reason() == Progress.Reason.ScaleDownBlocked) {
      world.spec.editPolicy(world.clock);
      log.accept(() -> "the user edits the policy: " + world.spec.mirroring);
    }
  }

  /** Judged by the model and the spec, not by the rules under test. */
  private void checkWhole() {
    var broker = world.broker;
    var wanted = broker.nodes.subList(0, world.spec.replicas);
    Violation.unless(
        broker.members.equals(wanted)
            && broker.running().equals(wanted)
            && wanted.stream().allMatch(node -> node.revision == world.spec.revision),
        "ready with the wrong nodes");
    Violation.unless(
        broker.replicas.isEmpty()
            || (wanted.containsAll(broker.replicas)
                && broker.replicas.size() >= Math.min(3, wanted.size())),
        "ready while the quorum queue lacks replicas");
    var mirroring = world.spec.mirroring;
    long allowed = wanted.stream().filter(node -> mirroring.allows(node.name)).count();
    long copies =
        Math.max(
            1, mirroring.mode() == Mode.EXACTLY ? Math.min(allowed, mirroring.count()) : allowed);
    for (var queue : broker.queues) {
      boolean governed = queue.id.name().startsWith("q-");
      boolean mustSync = mirroring.automatic() || world.spec.paced;
      // A leader outside the node list can leave only after a sync, which manual leaves to the
      // user.
      boolean lingers =
          governed
              && allowed > 0
              && !mustSync
              && !mirroring.allows(queue.leader.name)
              && queue.synced.size() < queue.mirrors.size();
      Violation.unless(
          !queue.down
              && queue.mirrors.size() + (lingers ? 0 : 1) == (governed ? copies : 1)
              && (!mustSync || queue.synced.containsAll(queue.mirrors)),
          "ready while " + queue.id + " is not as declared");
    }
  }
}
