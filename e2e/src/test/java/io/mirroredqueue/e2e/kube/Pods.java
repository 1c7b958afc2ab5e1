package io.mirroredqueue.e2e.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pods of one RabbitMQ cluster, and the things that can happen to them. */
public record Pods(Namespace namespace, String cluster) {
  private static final int KILLED = 137;

  public static String name(Pod pod) {
    return pod.getMetadata().getName();
  }

  public static String host(Pod pod) {
    return pod.getSpec().getNodeName();
  }

  public static boolean terminating(Pod pod) {
    return pod.getMetadata().getDeletionTimestamp() != null;
  }

  public static boolean serves(Pod pod) {
    return Readiness.isPodReady(pod) && !terminating(pod);
  }

  public List<Pod> list() {
    return Kube.CLIENT
        .pods()
        .inNamespace(namespace.name())
        .withLabel("mirroredqueue.io/cluster", cluster)
        .list()
        .getItems();
  }

  public Pod get(String pod) {
    return Kube.CLIENT.pods().inNamespace(namespace.name()).withName(pod).require();
  }

  public List<String> serving() {
    return list().stream().filter(Pods::serves).map(Pods::name).toList();
  }

  /** Returns a serving pod that can be asked about the cluster. */
  public String witness() {
    // Kubernetes goes on calling a pod ready for a while after its host has vanished.
    return list().stream()
        .filter(pod -> serves(pod) && !Lab.isOffline(host(pod)))
        .map(Pods::name)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("no pod of " + cluster + " is ready"));
  }

  /** Returns each pod's uid by name. A pod that is being deleted no longer counts. */
  public Map<String, String> uids() {
    return list().stream()
        .filter(pod -> !terminating(pod))
        .collect(Collectors.toMap(Pods::name, pod -> pod.getMetadata().getUid()));
  }

  public void assertUntouchedSince(Map<String, String> uids) {
    Wait.throughout("no pod is restarted", Wait.ONE_POLL, () -> assertThat(uids()).isEqualTo(uids));
  }

  public void assertNoCrash() {
    for (Pod pod : list()) {
      assertThat(pod.getStatus().getContainerStatuses().get(0).getRestartCount())
          .as("restarts of %s", name(pod))
          .isZero();
    }
  }

  public void awaitGone(Collection<String> uids, Duration limit) {
    Wait.until(
        "the old pods are gone",
        limit,
        () ->
            assertThat(
                    list().stream()
                        .filter(pod -> uids.contains(pod.getMetadata().getUid()))
                        .map(Pods::name))
                .isEmpty());
  }

  public Command exec(String pod, String... command) {
    return namespace.attempt(
        Stream.concat(Stream.of("exec", pod, "-c", "rabbitmq", "--"), Stream.of(command))
            .toArray(String[]::new));
  }

  /** Returns what the pod's current and previous containers logged. */
  public String logs(String pod) {
    return namespace.attempt("logs", pod, "-c", "rabbitmq", "--previous").output()
        + namespace.kubectl("logs", pod, "-c", "rabbitmq");
  }

  public void delete(String pod) {
    namespace.kubectl("delete", "pod", pod, "--wait=false");
    Steps.log("deleted pod " + pod);
  }

  /** Removes a pod whose host is dead and so cannot confirm that it stopped. */
  public void forceDelete(String pod) {
    namespace.kubectl("delete", "pod", pod, "--force", "--grace-period=0");
    Steps.log("force-deleted pod " + pod);
  }

  /** Kills the broker, then deletes the pod, which spares the kubelet's crash back-off. */
  public void kill(String pod) {
    Wait.until(
        "killed the broker in " + pod,
        Wait.REACTION,
        () -> {
          Command kill = exec(pod, "pkill", "-9", "beam.smp");
          // The container may end before pkill has answered.
          assertThat(kill.exitCode()).as("%s", kill).isIn(0, KILLED);
        });
    delete(pod);
  }

  /** Asks for an eviction until the disruption budget grants it, as a drain does. */
  public void evict(String pod) {
    Wait.until(
        "evicted " + pod,
        Wait.ROLLOUT,
        () ->
            assertThat(Kube.CLIENT.pods().inNamespace(namespace.name()).withName(pod).evict())
                .as("the budget allows it")
                .isTrue());
  }

  /** Kills the pod so that it comes back on a new, empty volume. */
  public void loseVolume(String pod) {
    namespace.kubectl("delete", "pvc", "data-" + pod, "--wait=false");
    Steps.log("deleted the claim of " + pod);
    kill(pod);
  }

  public String volume(String pod) {
    return namespace.get("pvc/data-" + pod).at("/spec/volumeName").asText();
  }
}
