package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Planner;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.policy.PolicyPlan;
import io.mirroredqueue.broker.policy.PolicyPlanner;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.snapshot.NodeNames;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** Observes, lets the real planners decide, and acts a moment later on what it saw. */
final class Operator {
  record Decision(Step step, List<PolicyPlan.Change> changes, boolean settled) {}

  Roster roster = Roster.EMPTY;
  int downUntil;

  private final Broker broker;
  private final List<Agent> agents;
  private final Spec spec;

  Operator(Broker broker, List<Agent> agents, Spec spec) {
    this.broker = broker;
    this.agents = agents;
    this.spec = spec;
  }

  Decision decide() {
    var statuses = new TreeMap<String, NodeStatus>();
    agents.stream()
        .filter(Operator::answers)
        .forEach(agent -> statuses.put(agent.node.name, agent.status()));
    var snapshot =
        statuses.values().stream()
            .filter(status -> status.in(Phase.RUNNING))
            .findFirst()
            .map(status -> broker.snapshot(broker.node(status.node())))
            .orElse(null);
    var pods =
        broker.nodes.stream()
            .filter(node -> node.hasPod)
            .map(
                node ->
                    new PodFacts(
                        node.name,
                        node.name,
                        node.running() && !node.closed,
                        node.revision != spec.revision,
                        node.terminating,
                        null,
                        null))
            .toList();
    var step =
        Planner.next(
            new ClusterFacts(
                NodeNames.first(spec.replicas, "mq"),
                roster,
                pods,
                statuses,
                snapshot,
                Set.of(),
                2,
                true,
                false,
                spec.approved,
                Instant.ofEpochMilli(broker.clock.millis())));
    boolean quiet =
        step.progress().reason().ready()
            && step.orders().isEmpty()
            && step.roster() == null
            && step.restart() == null;
    if (snapshot == null || !snapshot.agreed() || StopRule.everyoneStopping(snapshot)) {
      return new Decision(step, List.of(), quiet);
    }
    var plan = PolicyPlanner.plan(snapshot, "cluster", List.of(spec.claim()));
    return new Decision(
        step,
        plan.changes(),
        quiet
            && snapshot.alarms().isEmpty()
            && snapshot.jobs().isEmpty()
            && plan.changes().isEmpty()
            && plan.standing().get("uid") instanceof PolicyPlan.Standing.InForce);
  }

  void act(Decision decision) {
    var step = decision.step();
    if (step.roster() != null) {
      Violation.unless(
          !step.roster().equals(Roster.EMPTY) || spec.approved != null,
          "started anew without consent");
      roster = step.roster();
    }
    for (var order : step.orders()) {
      boolean destructive =
          order.command() instanceof Command.ForceBoot
              || (order.command() instanceof Command.Forget forget && !forget.giveUp().isEmpty());
      Violation.unless(!destructive || spec.approved != null, "gave an order that needs consent");
      if (spec.approved != null
          && order.command() instanceof Command.BootWithout without
          && NodeNames.isMajority(without.lost().size(), roster.members().size())) {
        broker.queues.forEach(ClassicQueue::writeOff);
      }
      var agent = agents.get(NodeNames.ordinal(order.node()));
      if (answers(agent)) {
        agent.obey(order.command());
      }
    }
    if (step.restart() != null && broker.node(step.restart()).hasPod) {
      broker.node(step.restart()).terminating = true;
    }
    if (!broker.running().isEmpty()) {
      decision.changes().forEach(change -> change.writes().forEach(broker.policies::write));
    }
  }

  private static boolean answers(Agent agent) {
    return agent.node.agentUp && !agent.node.cutOff;
  }
}
