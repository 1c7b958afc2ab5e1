package io.mirroredqueue.operator.cluster;

import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Restoration;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.crds.ClusterSpec;
import java.time.Duration;
import java.util.Optional;

/**
 * Chooses what a cluster's status says first, from the planned step and from what the planner
 * cannot know.
 *
 * @param wasReady the status says Ready for this generation of the spec
 * @param applied the StatefulSet's controller has seen the current spec
 * @param setup what is left to do about the default user and the definitions
 * @param failure why our last order failed
 */
record Headline(
    ClusterSpec spec,
    ClusterFacts facts,
    boolean wasReady,
    boolean applied,
    Optional<Progress> setup,
    Optional<String> failure) {
  Step of(Step planned) {
    var step = isPassing(planned) ? Step.waiting(Reason.Ready, "Ready") : planned;
    var progress = step.progress();
    if (spec.paused()) {
      return Step.waiting(Reason.Paused, "Paused: " + progress.message());
    }
    if (!progress.reason().ready()) {
      return failure
          .map(
              why ->
                  step.saying(
                      new Progress(
                          progress.reason(), progress.message() + " (last attempt: " + why + ")")))
          .orElse(step);
    }
    if (!applied || restartIsImminent()) {
      return Step.waiting(Reason.Restarting, "Applying the new spec");
    }
    // An operator that has just started checks everything again, which is no reason to flap.
    return setup
        .filter(left -> !wasReady || left.reason() != Reason.Configuring)
        .map(left -> Step.waiting(left.reason(), left.message()))
        .orElse(step);
  }

  private boolean isPassing(Step step) {
    var reason = step.progress().reason();
    var snapshot = facts.snapshot();
    return wasReady
        && (reason == Reason.Restoring || reason == Reason.QueuesDown)
        && step.orders().isEmpty()
        && snapshot != null
        && Restoration.passing(snapshot, snapshot.queues(), facts.justShort());
  }

  /** A restart asked for "now" is due only in a second or so, and Ready must not hide that. */
  private boolean restartIsImminent() {
    return PodReader.requestedRestart(spec)
        .filter(at -> Duration.between(at, facts.now()).abs().toSeconds() < 5)
        .isPresent();
  }
}
