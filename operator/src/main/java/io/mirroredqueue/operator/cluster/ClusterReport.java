package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.broker.membership.Absences;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.crds.Conventions;
import io.mirroredqueue.operator.status.Conditions;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts what was observed into a cluster's status. */
record ClusterReport(Cached cached, ClusterFacts facts, Zones zones) {

  ClusterStatus status(List<Condition> before, Step step, List<String> more) {
    var names = cached.names();
    long generation = names.cluster().getMetadata().getGeneration();
    var progress = step.progress();
    var reason = progress.reason();
    boolean available =
        facts.pods().stream()
            .anyMatch(
                pod ->
                    pod.ready()
                        && !pod.terminating()
                        && facts.isIn(pod.name(), NodeStatus.Phase.RUNNING));
    var conditions =
        new Conditions(before, generation)
            .progress(reason.ready(), reason.stalled(), reason.name(), progress.message())
            .set("Available", available, available ? "Serving" : "NoNodeServes", "")
            .build();
    var snapshot = facts.snapshot();
    var queues = snapshot == null ? null : count(snapshot);
    var members =
        facts.wanted().isEmpty() && facts.pods().isEmpty()
            ? List.<ClusterStatus.Member>of()
            : facts.expected().stream().map(this::member).toList();
    var versions =
        facts.agents().values().stream()
            .map(NodeStatus::version)
            .distinct()
            .sorted()
            .collect(Collectors.joining(","));
    var incident = step.incident();
    return new ClusterStatus(
        generation,
        conditions,
        Conditions.capped(progress.message()),
        facts.pods().size(),
        Api.CLUSTER_LABEL + "=" + names.name(),
        (snapshot == null ? 0 : snapshot.running().size()) + "/" + facts.wanted().size(),
        queues == null ? null : queues.synchronised() + "/" + queues.mirrored(),
        queues == null ? null : queues.unmirrored(),
        versions.isEmpty() ? null : versions,
        queues,
        members,
        Stream.concat(ClusterWarnings.of(facts, members).stream(), more.stream())
            .map(Conditions::capped)
            .toList(),
        incident == null
            ? null
            : new ClusterStatus.Incident(
                incident.id(),
                incident.kind().name(),
                incident.message(),
                incident.queues().stream()
                    .limit(Conventions.LISTED_QUEUES)
                    .map(QueueId::toString)
                    .toList()),
        new ClusterStatus.Binding(names.defaultUserSecret()));
  }

  private static ClusterStatus.Queues count(Snapshot snapshot) {
    var copies = new Copies(snapshot);
    var mirrored = snapshot.queues().stream().filter(copies::mirrored).map(copies::state).toList();
    return new ClusterStatus.Queues(
        mirrored.size(),
        Collections.frequency(mirrored, Copies.State.WHOLE),
        Collections.frequency(mirrored, Copies.State.SHORT),
        Collections.frequency(mirrored, Copies.State.UNSYNCHRONISED),
        (int) snapshot.queues().stream().filter(Queue::down).count(),
        (int) snapshot.queues().stream().filter(copies::unmirrored).count());
  }

  private ClusterStatus.Member member(String node) {
    var host = cached.named(Pod.class, node).map(pod -> pod.getSpec().getNodeName()).orElse(null);
    var zone = zones.of(host).orElse(null);
    var agent = facts.agents().get(node);
    var phase = agent == null ? "ABSENT" : agent.phase().name();
    var state = phase.charAt(0) + phase.substring(1).toLowerCase(Locale.ROOT);
    var snapshot = facts.snapshot();
    if (snapshot == null || !snapshot.running().contains(node)) {
      return new ClusterStatus.Member(
          node,
          state,
          host,
          zone,
          null,
          null,
          Absences.of(facts, node).map(Progress::message).map(Conditions::capped).orElse(null));
    }
    int leaders = snapshot.leaders(node);
    var objection =
        StopRule.mayStop(snapshot, node) instanceof StopVerdict.Blocked blocked
            ? blocked.explain()
            : null;
    return new ClusterStatus.Member(
        node,
        snapshot.staying().contains(node) ? state : "Stopping",
        host,
        zone,
        leaders,
        objection == null,
        objection);
  }
}
