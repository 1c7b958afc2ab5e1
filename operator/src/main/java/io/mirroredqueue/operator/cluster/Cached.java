package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.operator.objects.Names;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One reconcile's view of a cluster's objects. Informers hold only those with our label. */
public record Cached(Names names, Context<MirroredQueueCluster> context) {
  public KubernetesClient client() {
    return context.getClient();
  }

  public <R extends HasMetadata> List<R> all(Class<R> type) {
    return context.getSecondaryResources(type).stream()
        .sorted(
            Comparator.comparing(object -> object.getMetadata().getName(), NodeNames.BY_ORDINAL))
        .toList();
  }

  public <R extends HasMetadata> Optional<R> named(Class<R> type, String name) {
    return context.getSecondaryResources(type).stream()
        .filter(object -> object.getMetadata().getName().equals(name))
        .findFirst();
  }

  /** Asks the API server, which also knows the objects that are not ours. */
  public <R extends HasMetadata> Optional<R> live(Class<R> type, String name) {
    return Optional.ofNullable(
        client().resources(type).inNamespace(names.namespace()).withName(name).get());
  }

  List<Pod> pods() {
    return all(Pod.class).stream().filter(pod -> names.isPod(pod.getMetadata().getName())).toList();
  }
}
