package io.mirroredqueue.broker.membership;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Restoration;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.snapshot.NodeNames;
import java.util.Comparator;
import java.util.Optional;

/** Says why a node is not a running member, and what a person can do about it. */
public final class Absences {
  private Absences() {}

  /** The absence that most needs attention. */
  public static Optional<Step> explain(ClusterFacts facts) {
    var snapshot = facts.snapshot();
    var down =
        snapshot == null ? Optional.<String>empty() : Restoration.describeDown(snapshot.queues());
    return facts.expected().stream()
        .flatMap(node -> of(facts, node).stream())
        .max(
            Comparator.comparing((Progress absence) -> absence.reason().stalled())
                .thenComparing(absence -> absence.reason() != Reason.WaitingForNodes))
        .map(
            absence ->
                Step.waiting(
                    absence.reason(),
                    absence.message() + down.map(queues -> "; " + queues).orElse("")));
  }

  /** Clients reach a running node only once its pod is ready. */
  public static Optional<Step> unready(ClusterFacts facts) {
    // A StatefulSet has no gaps, so a pod below the highest member stays even if it is no member.
    int kept = facts.roster().podsFor(facts.wanted().size());
    return facts.pods().stream()
        .filter(
            pod -> facts.expected().contains(pod.name()) || NodeNames.ordinal(pod.name()) >= kept)
        .filter(pod -> !pod.ready() || !facts.expected().contains(pod.name()))
        .findFirst()
        .map(
            pod ->
                facts.expected().contains(pod.name())
                    ? Step.waiting(
                        Reason.WaitingForNodes, "Waiting for pod " + pod.name() + " to be ready")
                    : Step.waiting(Reason.Scaling, "Waiting for pod " + pod.name() + " to go"));
  }

  public static Optional<Progress> of(ClusterFacts facts, String node) {
    var reason = waitingReason(facts, node);
    var pod = facts.pod(node).orElse(null);
    if (pod == null) {
      return progress(
          reason,
          "Waiting for pod "
              + node
              + " to be created (if it is not, the StatefulSet's events say why)");
    }
    var agent = facts.agents().get(node);
    if (pod.lostHost() != null && agent == null) {
      return progress(
          Reason.NodeUnreachable,
          node
              + " is on Kubernetes node "
              + pod.lostHost()
              + ", which does not report. If that machine is off for good, release the pod: kubectl taint node "
              + pod.lostHost()
              + " node.kubernetes.io/out-of-service=nodeshutdown:NoExecute");
    }
    if (pod.terminating()) {
      return progress(
          reason == Reason.WaitingForNodes ? Reason.Restarting : reason,
          node + " is stopping" + hold(facts, node));
    }
    var fault = pod.fault();
    if (fault != null && !facts.isIn(node, Phase.RUNNING)) {
      return progress(
          fault.lasting() ? Reason.BootFailed : reason, node + " cannot start: " + fault.message());
    }
    if (agent == null) {
      return progress(
          reason,
          pod.ready()
              ? node + " does not answer the operator"
              : "Waiting for " + node + " to start");
    }
    return ofAgent(facts, agent, reason);
  }

  private static Optional<Progress> ofAgent(ClusterFacts facts, NodeStatus agent, Reason reason) {
    var node = agent.node();
    var snapshot = facts.snapshot();
    return switch (agent.phase()) {
      case RUNNING ->
          snapshot != null && snapshot.staying().contains(node)
              ? Optional.empty()
              : progress(reason, "Waiting for " + node + " to rejoin its peers");
      case FOREIGN -> progress(Reason.ForeignObject, node + " is not started: " + agent.detail());
      case BLANK, RETIRED ->
          progress(
              Reason.WaitingForNodes, node + " has no data in use, and joins once all members run");
      case WAITING ->
          progress(
              Reason.WaitingForNodes,
              node
                  + (snapshot != null && snapshot.staying().containsAll(agent.waitingFor())
                      ? " boots once it reaches "
                      : " waits for ")
                  + Wording.some(agent.waitingFor()));
      case PAUSED ->
          progress(
              Reason.WaitingForNodes,
              node + " is paused until it reaches a majority (or was stopped with stop_app)");
      case CLOSING -> progress(Reason.Restarting, node + " is stopping");
      case BOOTING, UNKNOWN -> progress(reason, "Waiting for " + node + " to boot");
    };
  }

  private static Reason waitingReason(ClusterFacts facts, String node) {
    if (!facts.roster().members().contains(node)) {
      return Formation.reason(facts);
    }
    return facts.pods().stream().anyMatch(PodFacts::outdated)
        ? Reason.Restarting
        : Reason.WaitingForNodes;
  }

  private static String hold(ClusterFacts facts, String node) {
    var snapshot = facts.snapshot();
    return snapshot != null
            && StopRule.mayStop(snapshot, node) instanceof StopVerdict.Blocked blocked
        ? ", but is held: " + blocked.explain()
        : "";
  }

  private static Optional<Progress> progress(Reason reason, String message) {
    return Optional.of(new Progress(reason, message));
  }
}
