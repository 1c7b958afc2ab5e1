package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.crds.QueueMigration;
import io.mirroredqueue.operator.Changes;
import io.mirroredqueue.operator.OperatorSettings;
import io.mirroredqueue.operator.metrics.Metrics;
import io.mirroredqueue.operator.migration.MigrationReconciler;
import io.mirroredqueue.operator.migration.MigrationReporter;
import io.mirroredqueue.operator.objects.Names;
import io.mirroredqueue.operator.observe.Endpoints;
import io.mirroredqueue.operator.observe.Trigger;
import io.mirroredqueue.operator.policy.PolicyBoard;
import io.mirroredqueue.operator.status.Events;
import io.mirroredqueue.operator.status.StatusWriter;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Connects each MirroredQueueCluster to the events that concern it. */
@ControllerConfiguration
public final class ClusterReconciler implements Reconciler<MirroredQueueCluster> {
  private static final List<Class<? extends HasMetadata>> LABELLED =
      List.of(
          StatefulSet.class,
          Service.class,
          Secret.class,
          PodDisruptionBudget.class,
          NetworkPolicy.class,
          Pod.class,
          PersistentVolumeClaim.class);

  /** For the decisions that time alone changes, and for the user's Secrets, which are polled. */
  private static final Duration UNSETTLED = Duration.ofSeconds(2);

  private static final Duration SETTLED = Duration.ofSeconds(5);

  private record Entry(String uid, ManagedCluster cluster) {}

  private final ManagedCluster.Shared shared;
  private final Trigger<MirroredQueueCluster> trigger = new Trigger<>();
  private final Map<ResourceID, Entry> clusters = new ConcurrentHashMap<>();

  public ClusterReconciler(
      KubernetesClient client,
      OperatorSettings settings,
      Endpoints endpoints,
      PolicyBoard board,
      MigrationReporter migrations,
      Events events,
      Metrics metrics) {
    var threads =
        Executors.newCachedThreadPool(
            task -> {
              var thread = new Thread(task, "cluster");
              thread.setDaemon(true);
              return thread;
            });
    shared =
        new ManagedCluster.Shared(
            client,
            settings,
            endpoints,
            threads,
            events,
            metrics,
            board,
            migrations,
            new StatusWriter<>(client));
  }

  @Override
  public UpdateControl<MirroredQueueCluster> reconcile(
      MirroredQueueCluster cluster, Context<MirroredQueueCluster> context) {
    var id = ResourceID.fromResource(cluster);
    var uid = cluster.getMetadata().getUid();
    boolean gone = context.isPrimaryResourceDeleted() || cluster.isMarkedForDeletion();
    var known = clusters.get(id);
    if (known != null && (gone || !known.uid().equals(uid))) {
      clusters.remove(id);
      known.cluster().close();
      shared.statuses().forget(id);
    }
    if (gone) {
      return UpdateControl.noUpdate();
    }
    var managed =
        clusters
            .computeIfAbsent(
                id, key -> new Entry(uid, new ManagedCluster(shared, id, () -> trigger.fire(id))))
            .cluster();
    boolean settled = false;
    try {
      settled = managed.reconcile(new Cached(new Names(cluster), context));
    } catch (KubernetesClientException e) {
      // Our cache was behind. The event that updates it brings the next reconcile.
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
    }
    return UpdateControl.<MirroredQueueCluster>noUpdate()
        .rescheduleAfter(settled ? SETTLED : UNSETTLED);
  }

  @Override
  public List<EventSource<?, MirroredQueueCluster>> prepareEventSources(
      EventSourceContext<MirroredQueueCluster> context) {
    shared
        .board()
        .knowClustersBy(
            id ->
                context
                    .getPrimaryCache()
                    .get(id)
                    .filter(cluster -> !cluster.isMarkedForDeletion())
                    .isPresent());
    var sources = new ArrayList<EventSource<?, MirroredQueueCluster>>();
    sources.add(trigger);
    LABELLED.forEach(type -> sources.add(labelled(type, context)));
    sources.add(
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(HaPolicy.class, MirroredQueueCluster.class)
                .withNamespacesInheritedFromController()
                .withSecondaryToPrimaryMapper(policy -> Set.of(PolicyBoard.clusterOf(policy)))
                .withOnUpdateFilter(Changes::ofIntent)
                .withOnDeleteFilter(
                    (policy, stateUnknown) -> {
                      shared.board().bury(policy);
                      return true;
                    })
                .build(),
            context));
    sources.add(
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(QueueMigration.class, MirroredQueueCluster.class)
                .withNamespacesInheritedFromController()
                .withSecondaryToPrimaryMapper(
                    migration -> Set.of(MigrationReconciler.clusterOf(migration)))
                .withOnUpdateFilter(Changes::ofIntent)
                .build(),
            context));
    return sources;
  }

  private static <R extends HasMetadata> EventSource<R, MirroredQueueCluster> labelled(
      Class<R> type, EventSourceContext<MirroredQueueCluster> context) {
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(type, MirroredQueueCluster.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(Api.CLUSTER_LABEL)
            .withSecondaryToPrimaryMapper(
                object ->
                    Stream.ofNullable(object.getMetadata().getLabels().get(Api.CLUSTER_LABEL))
                        .map(name -> new ResourceID(name, object.getMetadata().getNamespace()))
                        .collect(Collectors.toSet()))
            .build(),
        context);
  }
}
