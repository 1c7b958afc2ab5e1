package io.mirroredqueue.operator.objects;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.Conventions;
import io.mirroredqueue.crds.MirroredQueueCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The names, labels and ports of one cluster's objects. Users rely on them, so they never change.
 */
public record Names(MirroredQueueCluster cluster) {
  public static final String OPERATOR = "mirrored-queue-operator";
  public static final String CONTAINER = "rabbitmq";
  public static final String DATA = "data";

  /** On claims: the id of the cluster whose data they hold. */
  public static final String CLUSTER_ID = Api.GROUP + "/cluster-id";

  public String name() {
    return cluster.getMetadata().getName();
  }

  public String namespace() {
    return cluster.getMetadata().getNamespace();
  }

  public String clientService() {
    return requireNonNullElse(cluster.getSpec().service().name(), name());
  }

  public String host() {
    return clientService() + "." + namespace() + ".svc";
  }

  public String internalSecret() {
    return Conventions.internalSecret(name());
  }

  public String defaultUserSecret() {
    return name() + "-default-user";
  }

  public static String claimOf(String pod) {
    return DATA + "-" + pod;
  }

  public boolean isPod(String name) {
    return name.startsWith(name() + "-")
        && name.substring(name().length() + 1).matches("0|[1-9]\\d{0,3}");
  }

  public Map<String, String> selector() {
    return Map.of(Api.CLUSTER_LABEL, name());
  }

  /** Never app.kubernetes.io/instance: Argo CD prunes what carries it. */
  public Map<String, String> labels() {
    return Map.of(
        Api.CLUSTER_LABEL,
        name(),
        "app.kubernetes.io/name",
        "rabbitmq",
        "app.kubernetes.io/managed-by",
        OPERATOR);
  }

  public boolean labelsOurs(HasMetadata object) {
    return name().equals(object.getMetadata().getLabels().get(Api.CLUSTER_LABEL));
  }

  /** For an object that goes with the cluster. */
  public ObjectMeta child(String name) {
    return kept(name)
        .edit()
        .withOwnerReferences(new OwnerReferenceBuilder(owner()).withController(true).build())
        .build();
  }

  /** For an object that outlives the cluster, unless the spec says otherwise. */
  public ObjectMeta kept(String name) {
    return new ObjectMetaBuilder()
        .withName(name)
        .withNamespace(namespace())
        .withLabels(labels())
        .build();
  }

  /** The owners that a kept object should have, given those it has. */
  public List<OwnerReference> keptOwners(HasMetadata object) {
    var others =
        object.getMetadata().getOwnerReferences().stream()
            .filter(owner -> !owner.getKind().equals(cluster.getKind()));
    return Stream.concat(
            others,
            cluster.getSpec().storage().deleteWithCluster() ? Stream.of(owner()) : Stream.empty())
        .toList();
  }

  private OwnerReference owner() {
    return new OwnerReferenceBuilder()
        .withApiVersion(cluster.getApiVersion())
        .withKind(cluster.getKind())
        .withName(name())
        .withUid(cluster.getMetadata().getUid())
        .build();
  }
}
