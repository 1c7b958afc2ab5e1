package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.policy.PolicyPlan.Write;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.util.List;

/** What the world and the user do to a cluster. */
enum Event {
  DELETE_POD,
  DELETE_TWO_PODS,
  DELETE_ALL_PODS,
  KILL,
  KILL_FOR_LONG,
  POWER_CUT,
  PARTITION,
  LOSE_VOLUME,
  LOSE_VOLUME_IN_POWER_CUT,
  ALARM,
  CRASH_MIRROR,
  SCALE,
  ROLL,
  OPERATOR_DOWN,
  EDIT_POLICY,
  RENAME_POLICY,
  DELETE_POLICY_BY_HAND,
  DECLARE,
  CONSUME;

  void strike(World world) {
    var clock = world.clock;
    var broker = world.broker;
    var spec = world.spec;
    var pods = broker.nodes.stream().filter(node -> node.hasPod).toList();
    var node = clock.oneOf(pods.isEmpty() ? broker.nodes : pods);
    switch (this) {
      case DELETE_POD -> node.terminating = node.hasPod;
      case DELETE_TWO_PODS -> {
        DELETE_POD.strike(world);
        DELETE_POD.strike(world);
      }
      case DELETE_ALL_PODS -> pods.forEach(pod -> pod.terminating = true);
      case KILL -> world.kill(List.of(node), 3);
      case KILL_FOR_LONG -> world.kill(List.of(node), 40);
      case POWER_CUT -> world.kill(pods, 4);
      case PARTITION -> {
        node.reconnectsAt = clock.after(1, 8);
        broker.cutOff(node);
      }
      case LOSE_VOLUME -> {
        world.kill(List.of(node), 3);
        world.agent(node).wipe();
      }
      case LOSE_VOLUME_IN_POWER_CUT -> {
        POWER_CUT.strike(world);
        LOSE_VOLUME.strike(world);
      }
      case ALARM -> node.alarmUntil = clock.after(1, 8);
      case CRASH_MIRROR -> broker.queues.forEach(ClassicQueue::crashMirror);
      case SCALE -> spec.replicas = clock.between(0, 5);
      case ROLL -> spec.revision++;
      case OPERATOR_DOWN -> world.operator.downUntil = clock.after(2, 15);
      case EDIT_POLICY -> spec.editPolicy(clock);
      case RENAME_POLICY -> spec.policyName = clock.oneOf(List.of("ha-a", "ha-z"));
      case DELETE_POLICY_BY_HAND -> {
        if (node.running()) {
          broker.policies.write(new Write.Delete(new PolicyId("/", spec.policyName)));
        }
      }
      case DECLARE -> {
        if (node.running() && !node.closed) {
          broker.declare("q-" + broker.queues.size(), node);
        }
      }
      case CONSUME -> broker.queues.forEach(ClassicQueue::consumeAll);
    }
  }
}
