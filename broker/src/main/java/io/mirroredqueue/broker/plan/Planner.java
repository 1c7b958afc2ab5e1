package io.mirroredqueue.broker.plan;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.membership.Absences;
import io.mirroredqueue.broker.membership.ColdStart;
import io.mirroredqueue.broker.membership.Formation;
import io.mirroredqueue.broker.membership.LostVolumes;
import io.mirroredqueue.broker.membership.Partitions;
import io.mirroredqueue.broker.membership.ScaleDown;
import io.mirroredqueue.broker.migration.Precedence;
import io.mirroredqueue.broker.mirrors.Rebalance;
import io.mirroredqueue.broker.mirrors.Repair;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.restart.Roll;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.upgrade.Flags;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses a cluster's next step. The first rule with something to say wins. */
public final class Planner {
  private Planner() {}

  public static Step next(ClusterFacts facts) {
    if (facts.wanted().isEmpty()) {
      return facts.pods().isEmpty()
          ? Step.waiting(Reason.Stopped, "Stopped; the data is kept")
          : Step.waiting(
              Reason.Scaling,
              "Stopping " + Wording.some(facts.pods().stream().map(PodFacts::name).toList()));
    }
    var snapshot = facts.snapshot();
    return withStandingFault(facts, snapshot == null ? whileDown(facts) : whileUp(facts, snapshot));
  }

  /**
   * A node that fails to found or join is told again at each restart, which must not hide the
   * failure.
   */
  private static Step withStandingFault(ClusterFacts facts, Step step) {
    return Absences.explain(facts)
        .map(Step::progress)
        .filter(
            absence ->
                absence.reason() == Reason.BootFailed
                    && !step.progress().reason().stalled()
                    && step.restart() == null
                    && step.incident() == null)
        .map(step::saying)
        .orElse(step);
  }

  private static Step whileDown(ClusterFacts facts) {
    return Roll.brokenFirst(facts)
        .or(() -> Formation.found(facts))
        .or(() -> ScaleDown.undoWhileDown(facts))
        .or(() -> LostVolumes.whileDown(facts))
        .orElseGet(() -> ColdStart.next(facts));
  }

  private static Step whileUp(ClusterFacts facts, Snapshot snapshot) {
    var step =
        Partitions.heal(facts, snapshot)
            .or(() -> Partitions.unpause(facts))
            .or(() -> Formation.record(facts, snapshot))
            .or(() -> Roll.brokenFirst(facts))
            .or(() -> LostVolumes.whileUp(facts, snapshot))
            .or(() -> ScaleDown.finish(facts, snapshot))
            .or(() -> Precedence.holdBack(facts, snapshot))
            .or(() -> Formation.join(facts, snapshot))
            .or(() -> Absences.explain(facts))
            .or(() -> Restoration.pending(facts, snapshot))
            .or(() -> Absences.unready(facts))
            .or(() -> ScaleDown.next(facts, snapshot))
            .or(() -> Roll.next(facts, snapshot))
            .or(() -> Restoration.down(snapshot))
            .or(() -> Flags.enable(facts, snapshot))
            .orElseGet(() -> ready(facts, snapshot));
    // Whatever else is going on, queues get their copies back on the nodes that are there.
    var taken =
        step.orders().stream()
            .flatMap(
                order ->
                    order.command() instanceof Command.Work work
                        ? work.tasks().stream()
                        : Stream.empty())
            .map(Task::queue)
            .collect(Collectors.toSet());
    return step.working(
        snapshot,
        Repair.plan(
            snapshot,
            facts.maxConcurrent(),
            step.needed(),
            queue -> !facts.justShort().contains(queue) && !taken.contains(queue)));
  }

  private static Step ready(ClusterFacts facts, Snapshot snapshot) {
    return Step.waiting(Reason.Ready, "Ready")
        .working(
            snapshot,
            facts.rebalance() && !snapshot.migrations().underWay()
                ? Rebalance.plan(snapshot, facts.maxConcurrent())
                : List.of());
  }
}
