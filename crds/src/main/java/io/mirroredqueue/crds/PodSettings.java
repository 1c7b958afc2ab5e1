package io.mirroredqueue.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record PodSettings(
    @JsonPropertyDescription("Extra labels of the pods.") Map<String, String> labels,
    @JsonPropertyDescription("Extra annotations of the pods.") Map<String, String> annotations,
    @JsonPropertyDescription(
            "Extra environment of the rabbitmq container. Names that the operator sets are refused.")
        List<EnvVar> env,
    @JsonPropertyDescription("Labels that a Kubernetes node must have to run a pod.")
        Map<String, String> nodeSelector,
    @JsonPropertyDescription("Scheduling affinity. Default: prefer different hosts and zones.")
        @Nullable Affinity affinity,
    @JsonPropertyDescription("Taints that the pods tolerate.") List<Toleration> tolerations,
    @JsonPropertyDescription("How the pods spread over the topology.")
        List<TopologySpreadConstraint> topologySpreadConstraints,
    @JsonPropertyDescription("The pods' priority class.") @Nullable String priorityClassName,
    @JsonPropertyDescription("Secrets for pulling the node image.")
        List<LocalObjectReference> imagePullSecrets,
    @JsonPropertyDescription(
            "Replaces the default of user, group and fsGroup 999. Any UID works; {} leaves the choice to the platform, as OpenShift needs.")
        @Nullable PodSecurityContext securityContext,
    @Default("600")
        @Min(30)
        @JsonPropertyDescription(
            "How long a deleted pod may wait for its queues to get a synchronised copy elsewhere.")
        long terminationGracePeriodSeconds) {

  public PodSettings {
    labels = requireNonNullElse(labels, Map.of());
    annotations = requireNonNullElse(annotations, Map.of());
    env = requireNonNullElse(env, List.of());
    nodeSelector = requireNonNullElse(nodeSelector, Map.of());
    tolerations = requireNonNullElse(tolerations, List.of());
    topologySpreadConstraints = requireNonNullElse(topologySpreadConstraints, List.of());
    imagePullSecrets = requireNonNullElse(imagePullSecrets, List.of());
  }
}
