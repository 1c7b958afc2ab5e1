package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.simulation.Node.Vm;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Kubernetes, the clients and the passing of time around one cluster. */
final class World {
  final Clock clock;
  final Broker broker;
  final Spec spec = new Spec();
  final Operator operator;
  private final List<Agent> agents = new ArrayList<>();

  World(Clock clock, BiFunction<Snapshot, String, StopVerdict> stopRule) {
    this.clock = clock;
    broker = new Broker(clock);
    broker.nodes.forEach(node -> agents.add(new Agent(node, broker, agents, stopRule)));
    operator = new Operator(broker, agents, spec);
    spec.replicas = clock.oneOf(List.of(1, 2, 3, 3, 3, 3, 4, 5));
    spec.editPolicy(clock);
  }

  /** Skips the formation, and gives the cluster queues with a backlog. */
  void establish() {
    for (var node : broker.nodes.subList(0, spec.replicas)) {
      node.hasPod = true;
      agent(node).open();
      agent(node).becomeMember();
    }
    operator.roster = new Roster(null, Broker.names(broker.members));
    operator.act(operator.decide());
    for (var name : List.of("q-0", "q-1", clock.chance(0.5) ? "plain" : "q-2")) {
      broker.declare(name, clock.oneOf(broker.members));
    }
    if (clock.chance(0.3)) {
      broker.members.stream().limit(3).forEach(broker.replicas::add);
    }
    serveClients();
  }

  Agent agent(Node node) {
    return agents.get(broker.nodes.indexOf(node));
  }

  void kill(List<Node> nodes, int longestAbsence) {
    broker.stop(nodes, Vm.OFF, false);
    for (var node : nodes) {
      agent(node).exited();
      node.startsAt = clock.after(1, longestAbsence);
    }
  }

  /** The events fall between the operator's look at the cluster and its action. */
  Optional<Operator.Decision> tick(List<Event> events) {
    clock.now++;
    var decision =
        clock.reached(operator.downUntil)
            ? Optional.of(operator.decide())
            : Optional.<Operator.Decision>empty();
    events.forEach(event -> event.strike(this));
    decision.ifPresent(operator::act);
    runPods();
    int first = clock.between(0, agents.size() - 1);
    for (int i = 0; i < agents.size(); i++) {
      var agent = agents.get((first + i) % agents.size());
      if (agent.node.agentUp) {
        agent.tick();
      }
    }
    broker.tick();
    serveClients();
    return decision;
  }

  private void serveClients() {
    agents.forEach(Agent::keepLedger);
    var running = broker.running();
    if (NodeNames.isMajority(running.size(), broker.members.size())
        && running.stream().anyMatch(node -> !node.closed)) {
      broker.queues.stream().filter(queue -> clock.chance(0.7)).forEach(ClassicQueue::publish);
    }
  }

  private void runPods() {
    int wanted = operator.roster.podsFor(spec.replicas);
    for (var node : broker.nodes) {
      node.cutOff &= !clock.reached(node.reconnectsAt);
      if (NodeNames.ordinal(node.name) >= wanted) {
        node.terminating = node.hasPod;
      } else if (!node.hasPod) {
        node.hasPod = true;
        node.revision = spec.revision;
        node.startsAt = Math.max(node.startsAt, clock.after(0, 2));
      }
      if (node.hasPod && !node.agentUp) {
        if (node.terminating) {
          agent(node).exited();
        } else if (clock.reached(node.startsAt)) {
          agent(node).open();
        }
      }
    }
  }

  @Override
  public String toString() {
    var nodes =
        broker.nodes.stream()
            .filter(node -> node.hasPod)
            .map(
                node ->
                    node
                        + ":"
                        + (node.agentUp ? node.vm : "-")
                        + "/"
                        + node.volume
                        + (node.terminating ? "/deleted" : "")
                        + (node.closed ? "/closed" : "")
                        + (node.cutOff ? "/cut off" : ""));
    var queues =
        broker.queues.stream()
            .map(
                queue ->
                    queue.id
                        + "@"
                        + queue.leader
                        + (queue.down ? " down" : queue.mirrors + "" + queue.synced));
    return Stream.concat(nodes, queues).collect(Collectors.joining(" "));
  }
}
