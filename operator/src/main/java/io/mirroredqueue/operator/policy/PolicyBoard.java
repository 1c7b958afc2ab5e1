package io.mirroredqueue.operator.policy;

import static java.util.Objects.requireNonNullElse;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.operator.observe.Trigger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where a cluster's reconcile leaves word for its HaPolicies, and deleted ones leave their last.
 */
public final class PolicyBoard {
  /**
   * A rename by hand or by a GitOps tool may delete the old resource just before it creates the
   * new.
   */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private record Grave(HaPolicy policy, Instant until) {}

  private final Trigger<HaPolicy> trigger = new Trigger<>();
  private final Map<ResourceID, Map<ResourceID, PolicyReport>> reports = new ConcurrentHashMap<>();
  private final Map<String, Grave> graves = new ConcurrentHashMap<>();
  private volatile Predicate<ResourceID> clusterExists = cluster -> true;

  public static ResourceID clusterOf(HaPolicy policy) {
    return new ResourceID(
        policy.getSpec().clusterRef().name(), policy.getMetadata().getNamespace());
  }

  public void knowClustersBy(Predicate<ResourceID> exists) {
    clusterExists = exists;
  }

  public boolean knowsCluster(ResourceID cluster) {
    return clusterExists.test(cluster);
  }

  public void bury(HaPolicy policy) {
    graves.values().removeIf(grave -> !clusterExists.test(clusterOf(grave.policy())));
    graves.put(policy.getMetadata().getUid(), new Grave(policy, Instant.now().plus(GRACE)));
  }

  void buryUnlessKnown(HaPolicy policy) {
    graves.putIfAbsent(policy.getMetadata().getUid(), new Grave(policy, Instant.now().plus(GRACE)));
  }

  /** The cluster's policies that were deleted a moment ago, or before it could take note. */
  List<HaPolicy> buried(ResourceID cluster) {
    return graves.values().stream()
        .map(Grave::policy)
        .filter(policy -> clusterOf(policy).equals(cluster))
        .toList();
  }

  /** Call when the broker holds the last word of the buried policies. */
  void clearOldGraves(ResourceID cluster) {
    graves
        .values()
        .removeIf(
            grave ->
                clusterOf(grave.policy()).equals(cluster) && grave.until().isBefore(Instant.now()));
  }

  Trigger<HaPolicy> trigger() {
    return trigger;
  }

  void post(ResourceID cluster, Map<ResourceID, PolicyReport> next) {
    var before =
        requireNonNullElse(
            next.isEmpty() ? reports.remove(cluster) : reports.put(cluster, next),
            Map.<ResourceID, PolicyReport>of());
    Stream.concat(before.keySet().stream(), next.keySet().stream())
        .distinct()
        .filter(policy -> !Objects.equals(before.get(policy), next.get(policy)))
        .forEach(trigger::fire);
  }

  /** Empty until the cluster's reconcile has seen this generation of the policy. */
  Optional<PolicyReport> read(HaPolicy policy) {
    var cluster = clusterOf(policy);
    if (!clusterExists.test(cluster)) {
      return Optional.of(
          PolicyReport.unmeasured(
              policy,
              PolicyReport.Reason.WaitingForCluster,
              "Waiting for MirroredQueueCluster " + cluster.getName() + " to be created"));
    }
    return Optional.ofNullable(
            reports.getOrDefault(cluster, Map.of()).get(ResourceID.fromResource(policy)))
        .filter(report -> report.version().equals(PolicyReport.versionOf(policy)));
  }
}
