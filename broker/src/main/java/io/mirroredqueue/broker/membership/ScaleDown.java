package io.mirroredqueue.broker.membership;

import static java.util.Objects.requireNonNullElse;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.mirrors.Placement;
import io.mirroredqueue.broker.mirrors.Replicas;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Restoration;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Empties, stops and forgets the nodes that are no longer wanted, highest ordinal first. */
public final class ScaleDown {
  private ScaleDown() {}

  /** Call only while every member runs and every mirrored queue is as declared. */
  public static Optional<Step> next(ClusterFacts facts, Snapshot snapshot) {
    var departing =
        snapshot.members().stream().filter(node -> !facts.wanted().contains(node)).toList();
    return departing.stream()
        .max(NodeNames.BY_ORDINAL)
        .map(
            node ->
                blocked(snapshot, departing)
                    .or(() -> immovable(facts, snapshot, departing))
                    .or(() -> empty(facts, snapshot, node))
                    .orElseGet(() -> retire(snapshot, node)));
  }

  /** Forgets a retired node, or brings it back if it is wanted again or took a queue with it. */
  public static Optional<Step> finish(ClusterFacts facts, Snapshot snapshot) {
    return facts.those(snapshot.members(), Phase.RETIRED).stream()
        .findFirst()
        .map(
            node -> {
              var left =
                  snapshot.queues().stream()
                      .filter(
                          queue ->
                              queue.durable() && queue.classic() && queue.leader().equals(node))
                      .toList();
              boolean othersRun = snapshot.running().size() == snapshot.members().size() - 1;
              if (facts.wanted().contains(node)
                  || !othersRun
                  || left.stream().anyMatch(queue -> queue.mirrors().isEmpty())) {
                return resume(node);
              }
              var step = Step.waiting(Reason.Scaling, "Removing " + node + " from the cluster");
              return left.isEmpty()
                  ? step.ordering(snapshot.observer(), new Command.Forget(List.of(node), List.of()))
                  : step;
            });
  }

  /** The others cannot boot, or unpause, without a retired node that they still count. */
  public static Optional<Step> undoWhileDown(ClusterFacts facts) {
    return facts.those(facts.roster().members(), Phase.RETIRED).stream()
        .filter(
            node ->
                facts.agents().values().stream()
                    .anyMatch(
                        peer ->
                            peer.in(Phase.WAITING, Phase.PAUSED) && peer.members().contains(node)))
        .findFirst()
        .map(ScaleDown::resume);
  }

  private static Optional<Step> blocked(Snapshot snapshot, List<String> departing) {
    var pinned =
        snapshot.queues().stream()
            .filter(
                queue ->
                    queue.mirroring() != null
                        && !Collections.disjoint(queue.mirroring().nodes(), departing))
            .toList();
    if (!pinned.isEmpty()) {
      var policies =
          pinned.stream()
              .map(
                  queue ->
                      Wording.printable(requireNonNullElse(queue.policy(), "(operator policy)")))
              .distinct()
              .toList();
      return Optional.of(
          refusal(
              departing,
              "policy "
                  + Wording.some(policies)
                  + " keeps "
                  + names(pinned)
                  + " there. Change its nodes, or raise replicas again"));
    }
    var stuck =
        snapshot.queues().stream()
            .filter(
                queue ->
                    queue.down()
                        && queue.durable()
                        && !snapshot.shifting().contains(queue.id())
                        && queue.mirrors().isEmpty()
                        && departing.contains(queue.leader()))
            .toList();
    return stuck.isEmpty()
        ? Optional.empty()
        : Optional.of(
            refusal(
                departing,
                names(stuck)
                    + " is down there and cannot be moved. Restart the pod, delete the queue, or raise replicas again"));
  }

  /** A classic queue moves by way of a mirror, and RabbitMQ 4 has none. */
  private static Optional<Step> immovable(
      ClusterFacts facts, Snapshot snapshot, List<String> departing) {
    var there =
        snapshot.queues().stream()
            .filter(
                queue -> queue.classic() && queue.durable() && departing.contains(queue.leader()))
            .toList();
    return there.isEmpty() || facts.canMirror()
        ? Optional.empty()
        : Optional.of(
            refusal(
                departing,
                "RabbitMQ 4 cannot move the classic queue "
                    + names(there)
                    + ". Delete the queue, or raise replicas again"));
  }

  /** Mirrored queues leave by failing over. These have to be moved. */
  private static Optional<Step> empty(ClusterFacts facts, Snapshot snapshot, String node) {
    var copies = new Copies(snapshot);
    var replicated =
        snapshot.queues().stream()
            .filter(queue -> queue.replicated() && queue.holders().contains(node))
            .toList();
    var single =
        snapshot.queues().stream()
            .filter(
                queue -> queue.classic() && copies.unmirrored(queue) && queue.leader().equals(node))
            .toList();
    if (replicated.isEmpty() && single.isEmpty()) {
      return Optional.empty();
    }
    var step =
        Step.waiting(
            Reason.Scaling,
            "Moving "
                + names(single.isEmpty() ? replicated : single)
                + " off "
                + node
                + Restoration.heldByAlarm(snapshot));
    if (!snapshot.jobs().isEmpty() || !snapshot.alarms().isEmpty()) {
      return Optional.of(step);
    }
    var placement = new Placement(snapshot, facts.wanted());
    var moves =
        single.stream()
            .limit(facts.maxConcurrent())
            .<Task>flatMap(
                queue ->
                    Stream.concat(
                            queue.mirrors().stream().filter(facts.wanted()::contains),
                            placement.pick(queue, 1).stream())
                        .limit(1)
                        .map(target -> placement.move(queue, target)));
    return Optional.of(
        step.ordering(node, new Command.Vacate())
            .working(
                snapshot,
                Stream.concat(moves, Replicas.withdraw(replicated, node).stream()).toList()));
  }

  private static Step retire(Snapshot snapshot, String node) {
    if (StopRule.mayStop(snapshot, node) instanceof StopVerdict.Blocked blocked) {
      return Step.waiting(Reason.Scaling, "Waiting to remove " + node + ": " + blocked.explain())
          .needing(blocked.needed());
    }
    return Step.waiting(Reason.Scaling, "Retiring " + node).ordering(node, new Command.Retire());
  }

  private static Step refusal(List<String> departing, String why) {
    return Step.waiting(
        Reason.ScaleDownBlocked, "Cannot remove " + Wording.some(departing) + ": " + why);
  }

  private static Step resume(String node) {
    return Step.waiting(Reason.Scaling, "Bringing " + node + " back, which is still needed")
        .ordering(node, new Command.Restart());
  }

  private static String names(List<Queue> queues) {
    return Wording.some(queues.stream().map(Queue::id).toList());
  }
}
