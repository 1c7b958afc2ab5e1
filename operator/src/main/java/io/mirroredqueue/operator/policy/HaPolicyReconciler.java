package io.mirroredqueue.operator.policy;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.crds.HaPolicySpec;
import io.mirroredqueue.crds.HaPolicyStatus;
import io.mirroredqueue.operator.metrics.Metrics;
import io.mirroredqueue.operator.metrics.PolicyMeters;
import io.mirroredqueue.operator.status.Conditions;
import io.mirroredqueue.operator.status.Events;
import io.mirroredqueue.operator.status.StatusWriter;
import java.util.List;

/**
 * Writes each HaPolicy's status. There is no finalizer, so nothing can block a deletion: the
 * cluster's reconcile clears a policy whose recorded owner no longer exists.
 */
@ControllerConfiguration
public final class HaPolicyReconciler implements Reconciler<HaPolicy> {
  private final PolicyBoard board;
  private final Events events;
  private final PolicyMeters meters;
  private final StatusWriter<HaPolicyStatus> statuses;

  public HaPolicyReconciler(
      KubernetesClient client, PolicyBoard board, Events events, Metrics metrics) {
    this.meters = new PolicyMeters(metrics);
    this.board = board;
    this.events = events;
    this.statuses = new StatusWriter<>(client);
  }

  @Override
  public UpdateControl<HaPolicy> reconcile(HaPolicy policy, Context<HaPolicy> context) {
    if (context.isPrimaryResourceDeleted()) {
      statuses.forget(ResourceID.fromResource(policy));
      meters.remove(ResourceID.fromResource(policy));
    } else {
      board.read(policy).ifPresent(report -> write(policy, report));
    }
    return UpdateControl.noUpdate();
  }

  @Override
  public List<EventSource<?, HaPolicy>> prepareEventSources(EventSourceContext<HaPolicy> context) {
    return List.of(board.trigger());
  }

  private void write(HaPolicy policy, PolicyReport report) {
    long generation = policy.getMetadata().getGeneration();
    var before = statuses.current(policy).map(HaPolicyStatus::conditions).orElse(List.of());
    if (report.passing() && Conditions.readyAt(before, generation)) {
      return;
    }
    var reason = report.reason();
    var conditions =
        new Conditions(before, generation)
            .progress(
                reason == PolicyReport.Reason.Ready,
                reason.stalled(),
                reason.name(),
                report.message())
            .build();
    var queues = report.queues();
    var status =
        new HaPolicyStatus(
            generation,
            conditions,
            Conditions.capped(report.message()),
            mode(policy.getSpec()),
            queues == null ? null : queues.synchronised() + "/" + queues.governed(),
            queues,
            report.shadowedBy(),
            report.warnings());
    statuses.write(policy, status);
    meters.show(ResourceID.fromResource(policy), PolicyBoard.clusterOf(policy), status);
    events.transition(policy, before, conditions);
  }

  private static String mode(HaPolicySpec spec) {
    return switch (spec.mode()) {
      case all -> "all";
      case exactly -> "exactly " + spec.count();
      case nodes -> Wording.count(requireNonNull(spec.nodes()).size(), "node");
    };
  }
}
