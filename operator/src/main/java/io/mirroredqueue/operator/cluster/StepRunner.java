package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.operator.metrics.ClusterMeters;
import io.mirroredqueue.operator.observe.ClusterObserver;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import io.mirroredqueue.operator.status.Events;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Optional;

/** Carries out a planned step. */
final class StepRunner {
  private final KubernetesClient client;
  private final Events events;
  private final ClusterMeters meters;
  private final ClusterObserver observer;
  private final Lane lane;

  /** The informer may show this pod as alive for a moment after we deleted it. */
  private volatile String deletedUid = "";

  StepRunner(
      KubernetesClient client,
      Events events,
      ClusterMeters meters,
      ClusterObserver observer,
      Lane lane) {
    this.meters = meters;
    this.client = client;
    this.events = events;
    this.observer = observer;
    this.lane = lane;
  }

  boolean deleted(Pod pod) {
    return deletedUid.equals(pod.getMetadata().getUid());
  }

  Optional<String> failure() {
    return lane.failure();
  }

  void run(Cached cached, Internals internals, Observation basis, Step step) {
    var cluster = cached.names().cluster();
    var roster = step.roster();
    if (roster != null) {
      internals.record(client, roster);
      return;
    }
    var pod = Optional.ofNullable(step.restart()).flatMap(name -> cached.named(Pod.class, name));
    if (pod.isEmpty() && step.orders().isEmpty()) {
      lane.idle();
      return;
    }
    lane.offer(
        basis,
        () -> {
          send(cluster, step);
          pod.ifPresent(outdated -> restart(cluster, step, outdated));
        });
  }

  /** Tries every order, so that one which keeps failing does not starve the repairs after it. */
  private void send(MirroredQueueCluster cluster, Step step) throws IOException {
    var failures = new ArrayList<String>();
    for (var order : step.orders()) {
      try {
        observer.agent(order.node()).send(order.command());
        announce(cluster, step, order.command());
      } catch (IOException e) {
        failures.add(order.node() + ": " + e.getMessage());
      }
    }
    if (!failures.isEmpty()) {
      throw new IOException(String.join("; ", failures));
    }
  }

  private void restart(MirroredQueueCluster cluster, Step step, Pod pod) {
    // Only this very pod, as we judged it, and never its replacement.
    client.resource(pod).lockResourceVersion(pod.getMetadata().getResourceVersion()).delete();
    deletedUid = pod.getMetadata().getUid();
    events.normal(cluster, "RestartingPod", step.progress().message());
  }

  private void announce(MirroredQueueCluster cluster, Step step, Command command) {
    if (!(command instanceof Command.Work work)) {
      events.normal(cluster, command.getClass().getSimpleName(), step.progress().message());
      return;
    }
    work.tasks().forEach(meters::begun);
    if (work.tasks().stream().anyMatch(Task.AddMirrors.class::isInstance)) {
      events.normal(cluster, "RepairingMirrors", "Adding mirrors that RabbitMQ left missing");
    } else if (work.tasks().stream().anyMatch(Task.MoveLeader.class::isInstance)) {
      events.normal(cluster, "MovingLeaders", "Moving queue leaders to synchronised mirrors");
    }
  }
}
