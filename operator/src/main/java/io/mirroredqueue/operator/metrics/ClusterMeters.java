package io.mirroredqueue.operator.metrics;

import static java.util.Objects.requireNonNull;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.operator.metrics.Metrics.Series;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** One cluster's metrics. No label names a queue, so their number does not grow with the broker. */
public final class ClusterMeters {
  private final Metrics metrics;
  private final Tags tags;
  private final Timer reconciles;
  private final Map<Class<?>, Counter> repairs = new HashMap<>();

  public ClusterMeters(Metrics metrics, ResourceID cluster) {
    this.metrics = metrics;
    tags = tagsOf(cluster);
    reconciles = metrics.registry().timer(Metrics.PREFIX + "reconcile", tags);
    // From zero, or a rate would miss the first repair.
    for (var action : Task.class.getPermittedSubclasses()) {
      repairs.put(
          action,
          metrics
              .registry()
              .counter(Metrics.PREFIX + "repairs", tags.and("action", action.getSimpleName())));
    }
  }

  static Tags tagsOf(ResourceID cluster) {
    return Tags.of("namespace", cluster.getNamespace().orElse(""), "cluster", cluster.getName());
  }

  public boolean timed(BooleanSupplier reconcile) {
    return reconciles.record(reconcile);
  }

  public void begun(Task task) {
    requireNonNull(repairs.get(task.getClass())).increment();
  }

  public void show(ClusterStatus status, ClusterFacts facts) {
    var values = Metrics.conditions("cluster.condition", tags, status.conditions());
    var snapshot = facts.snapshot();
    values.put(new Series("cluster.nodes", tags.and("state", "wanted")), facts.wanted().size());
    values.put(
        new Series("cluster.nodes", tags.and("state", "running")),
        snapshot == null ? 0 : snapshot.running().size());
    var queues = status.queues();
    if (queues != null) {
      Map.of(
              "mirrored",
              queues.mirrored(),
              "synchronised",
              queues.synchronised(),
              "short",
              queues.underReplicated(),
              "unsynchronised",
              queues.unsynchronised(),
              "down",
              queues.down(),
              "unmirrored",
              queues.unmirrored())
          .forEach(
              (state, count) ->
                  values.put(new Series("cluster.queues", tags.and("state", state)), count));
    }
    status.members().stream()
        .filter(
            member -> Objects.equals(member.mayStop(), false) && dueToStop(facts, member.name()))
        .forEach(
            member ->
                values.put(
                    new Series("cluster.restart.blocked", tags.and("pod", member.name())), 1));
    metrics.show(this, values);
  }

  public void close() {
    metrics.show(this, Map.of());
    metrics.registry().remove(reconciles);
    repairs.values().forEach(metrics.registry()::remove);
  }

  private static boolean dueToStop(ClusterFacts facts, String node) {
    return !facts.wanted().contains(node)
        || facts.pod(node).filter(pod -> pod.outdated() || pod.terminating()).isPresent();
  }
}
