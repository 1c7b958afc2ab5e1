package io.mirroredqueue.operator.objects;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;

/** The StatefulSet. It starts all pods at once and restarts none: the operator picks when. */
public final class NodeSet {
  private NodeSet() {}

  public static StatefulSet of(Names names, int pods, String defaultImage, String clusterId) {
    var storage = names.cluster().getSpec().storage();
    var claim =
        new PersistentVolumeClaimBuilder()
            .withNewMetadata()
            .withName(Names.DATA)
            .withLabels(names.labels())
            .addToAnnotations(Names.CLUSTER_ID, clusterId)
            .endMetadata()
            .withNewSpec()
            .withAccessModes("ReadWriteOnce")
            .withStorageClassName(storage.className())
            .withNewResources()
            .addToRequests("storage", new Quantity(storage.size()))
            .endResources()
            .endSpec()
            .build();
    return new StatefulSetBuilder()
        .withMetadata(names.child(names.name()))
        .withNewSpec()
        .withReplicas(pods)
        .withPodManagementPolicy("Parallel")
        .withServiceName(names.name() + "-nodes")
        .withNewUpdateStrategy()
        .withType("OnDelete")
        .endUpdateStrategy()
        .withNewSelector()
        .withMatchLabels(names.selector())
        .endSelector()
        .withTemplate(NodePod.template(names, defaultImage))
        .withVolumeClaimTemplates(claim)
        .endSpec()
        .build();
  }
}
