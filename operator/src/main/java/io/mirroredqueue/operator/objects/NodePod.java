package io.mirroredqueue.operator.objects;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SeccompProfile;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTermBuilder;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.crds.ClusterSpec;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The pod template. Any change to it restarts every node, so it holds nothing that need not. */
public final class NodePod {
  private static final long RABBITMQ_ID = 999;
  private static final String TLS = "tls";

  private NodePod() {}

  static PodTemplateSpec template(Names names, String defaultImage) {
    var pod = names.cluster().getSpec().pod();
    var labels = new TreeMap<>(names.labels());
    labels.putAll(pod.labels());
    labels.putAll(names.selector());
    return new PodTemplateSpecBuilder()
        .withNewMetadata()
        .withLabels(labels)
        .withAnnotations(pod.annotations())
        .endMetadata()
        .withNewSpec()
        .withContainers(container(names.cluster().getSpec(), defaultImage))
        .withVolumes(scratch("home"), scratch("tmp"), secret("internal", names.internalSecret()))
        .addAllToVolumes(
            Stream.ofNullable(names.cluster().getSpec().tls())
                .map(tls -> secret(TLS, tls.secretName()))
                .toList())
        .withSecurityContext(requireNonNullElse(pod.securityContext(), defaultIds()))
        .withAutomountServiceAccountToken(false)
        // A Service named rabbitmq would otherwise set RABBITMQ_* variables.
        .withEnableServiceLinks(false)
        // The sandbox then reaps what rabbitmqctl leaves behind, which a JVM as process 1 cannot.
        .withShareProcessNamespace(true)
        .withTerminationGracePeriodSeconds(pod.terminationGracePeriodSeconds())
        .withAffinity(requireNonNullElse(pod.affinity(), apart(names)))
        .withNodeSelector(pod.nodeSelector())
        .withTolerations(pod.tolerations())
        .withTopologySpreadConstraints(pod.topologySpreadConstraints())
        .withPriorityClassName(pod.priorityClassName())
        .withImagePullSecrets(pod.imagePullSecrets())
        .endSpec()
        .build();
  }

  /** The container's memory limit in bytes, or 0 if it has none. */
  public static long memoryLimit(ClusterSpec spec) {
    var limit = resources(spec).getLimits().get("memory");
    return limit == null ? 0 : Quantity.getAmountInBytes(limit).longValue();
  }

  /** The Secret whose certificate this pod serves. */
  public static Optional<String> tlsSecret(Pod pod) {
    return pod.getSpec().getVolumes().stream()
        .filter(volume -> volume.getName().equals(TLS))
        .map(volume -> volume.getSecret().getSecretName())
        .findFirst();
  }

  private static Container container(ClusterSpec spec, String defaultImage) {
    var ports =
        Stream.concat(Listeners.ports(spec).stream(), Ports.PEER.stream())
            .map(
                port ->
                    new ContainerPortBuilder()
                        .withName(port.name())
                        .withContainerPort(port.number())
                        .build())
            .toList();
    return new ContainerBuilder()
        .withName(Names.CONTAINER)
        .withImage(requireNonNullElse(spec.image(), defaultImage))
        .withResources(resources(spec))
        .withPorts(ports)
        .addNewEnv()
        .withName("MQ_NODE")
        .withNewValueFrom()
        .withNewFieldRef()
        .withFieldPath("metadata.name")
        .endFieldRef()
        .endValueFrom()
        .endEnv()
        // Kubernetes expands $(NAME) in a value, and turns $$ into $.
        .addNewEnv()
        .withName(NodeConfig.ENV)
        .withValue(Json.write(nodeConfig(spec)).replace("$", "$$"))
        .endEnv()
        .addAllToEnv(spec.pod().env())
        .withVolumeMounts(
            mount("home", NodeConfig.HOME_DIR),
            mount(Names.DATA, NodeConfig.DATA_DIR),
            mount("tmp", "/tmp"),
            mount("internal", NodeConfig.SECRET_DIR))
        .addAllToVolumeMounts(
            spec.tls() == null ? List.of() : List.of(mount(TLS, NodeConfig.TLS_DIR)))
        .withReadinessProbe(probe("/ready", 1, 3))
        // Asks the agent alone: a broker that waits for its peers must never be killed.
        .withLivenessProbe(probe("/live", 20, 6))
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem(true)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .withSeccompProfile(
            spec.pod().securityContext() != null
                    && spec.pod().securityContext().getSeccompProfile() != null
                ? null
                : new SeccompProfile(null, "RuntimeDefault"))
        .endSecurityContext()
        .build();
  }

  private static NodeConfig nodeConfig(ClusterSpec spec) {
    var settings = new TreeMap<>(Listeners.tlsSettings(spec));
    spec.config()
        .forEach(
            (key, value) -> settings.put(key, value.isNumber() ? plain(value) : value.asText()));
    return new NodeConfig(
        spec.version(),
        settings,
        spec.plugins().stream().distinct().sorted().toList(),
        memoryLimit(spec),
        spec.pod().terminationGracePeriodSeconds());
  }

  /** rabbitmq.conf knows no exponents. */
  private static String plain(JsonNode number) {
    return number.decimalValue().stripTrailingZeros().toPlainString();
  }

  private static ResourceRequirements resources(ClusterSpec spec) {
    var memory = new Quantity("1Gi");
    return requireNonNullElse(
        spec.resources(),
        new ResourceRequirementsBuilder()
            .addToRequests("cpu", new Quantity("250m"))
            .addToRequests("memory", memory)
            .addToLimits("memory", memory)
            .build());
  }

  private static PodSecurityContext defaultIds() {
    return new PodSecurityContextBuilder()
        .withRunAsUser(RABBITMQ_ID)
        .withRunAsGroup(RABBITMQ_ID)
        .withFsGroup(RABBITMQ_ID)
        .withFsGroupChangePolicy("OnRootMismatch")
        .build();
  }

  private static Affinity apart(Names names) {
    var terms =
        Stream.of("kubernetes.io/hostname", "topology.kubernetes.io/zone")
            .map(
                key ->
                    new WeightedPodAffinityTermBuilder()
                        .withWeight(100)
                        .withNewPodAffinityTerm()
                        .withTopologyKey(key)
                        .withNewLabelSelector()
                        .withMatchLabels(names.selector())
                        .endLabelSelector()
                        .endPodAffinityTerm()
                        .build())
            .toList();
    return new AffinityBuilder()
        .withNewPodAntiAffinity()
        .withPreferredDuringSchedulingIgnoredDuringExecution(terms)
        .endPodAntiAffinity()
        .build();
  }

  private static Probe probe(String path, int period, int failures) {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath(path)
        .withPort(new IntOrString(Ports.AGENT.name()))
        .endHttpGet()
        .withPeriodSeconds(period)
        .withTimeoutSeconds(5)
        .withFailureThreshold(failures)
        .build();
  }

  private static Volume secret(String name, String secret) {
    return new VolumeBuilder()
        .withName(name)
        .withNewSecret()
        .withSecretName(secret)
        .endSecret()
        .build();
  }

  private static Volume scratch(String name) {
    return new VolumeBuilder().withName(name).withNewEmptyDir().endEmptyDir().build();
  }

  private static VolumeMount mount(String volume, String path) {
    return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
  }
}
