package io.mirroredqueue.operator.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.crds.ClusterSpec;
import io.mirroredqueue.operator.objects.Names;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what Kubernetes says of a pod into the facts that the rules weigh. */
final class PodReader {
  private static final Set<String> HOPELESS =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "ErrImageNeverPull",
          "InvalidImageName",
          "CreateContainerConfigError",
          "CreateContainerError",
          "RunContainerError");

  /** A container that has run for this long is past the failure that its last state tells of. */
  private static final Duration RECOVERED = Duration.ofMinutes(1);

  private final @Nullable String revision;
  private final Instant restartedAt;
  private final Instant now;

  PodReader(ClusterSpec spec, @Nullable StatefulSet nodes, Instant now) {
    this.revision =
        nodes != null && isCurrent(nodes) ? nodes.getStatus().getUpdateRevision() : null;
    // A time still to come would find every new pod too old. Pods' times are in whole seconds.
    this.restartedAt =
        requestedRestart(spec).filter(at -> at.plusSeconds(1).isBefore(now)).orElse(Instant.MIN);
    this.now = now;
  }

  /** The StatefulSet's controller has seen its latest spec. */
  static boolean isCurrent(StatefulSet nodes) {
    return nodes.getStatus() != null
        && Objects.equals(
            nodes.getStatus().getObservedGeneration(), nodes.getMetadata().getGeneration());
  }

  static Optional<Instant> requestedRestart(ClusterSpec spec) {
    return Optional.ofNullable(spec.restartedAt())
        .map(time -> OffsetDateTime.parse(time).toInstant());
  }

  PodFacts read(Pod pod, boolean deletedByUs) {
    var meta = pod.getMetadata();
    boolean outdated =
        (revision != null && !revision.equals(meta.getLabels().get("controller-revision-hash")))
            || Instant.parse(meta.getCreationTimestamp()).isBefore(restartedAt);
    boolean ready = holds(pod, "Ready");
    // When a kubelet falls silent, only the control plane updates the pod, and only some
    // conditions.
    boolean silent =
        (!ready && holds(pod, "ContainersReady"))
            || condition(pod, "DisruptionTarget")
                .filter(target -> "DeletionByTaintManager".equals(target.getReason()))
                .isPresent();
    return new PodFacts(
        meta.getName(),
        meta.getUid(),
        ready,
        outdated,
        deletedByUs || pod.isMarkedForDeletion(),
        ready ? null : fault(pod).orElse(null),
        silent ? pod.getSpec().getNodeName() : null);
  }

  private Optional<PodFacts.Fault> fault(Pod pod) {
    var unscheduled =
        condition(pod, "PodScheduled").filter(scheduled -> "False".equals(scheduled.getStatus()));
    if (unscheduled.isPresent()) {
      return Optional.of(
          new PodFacts.Fault("it is not scheduled: " + unscheduled.get().getMessage(), false));
    }
    if (pod.getStatus() != null && String.valueOf(pod.getStatus().getPodIP()).contains(":")) {
      return Optional.of(
          new PodFacts.Fault(
              "its first address is IPv6, and nodes can reach each other only over IPv4", true));
    }
    return Stream.ofNullable(pod.getStatus())
        .flatMap(status -> status.getContainerStatuses().stream())
        .filter(container -> container.getName().equals(Names.CONTAINER))
        .findFirst()
        .flatMap(this::fault);
  }

  private Optional<PodFacts.Fault> fault(ContainerStatus container) {
    var state = container.getState();
    var waiting = state.getWaiting();
    if (waiting != null && HOPELESS.contains(String.valueOf(waiting.getReason()))) {
      return Optional.of(
          new PodFacts.Fault(waiting.getReason() + ": " + waiting.getMessage(), true));
    }
    var running = state.getRunning();
    var end =
        state.getTerminated() != null || container.getLastState() == null
            ? state.getTerminated()
            : container.getLastState().getTerminated();
    if (end == null
        || (running != null
            && Instant.parse(running.getStartedAt()).plus(RECOVERED).isBefore(now))) {
      return Optional.empty();
    }
    var message =
        requireNonNullElse(
            end.getMessage(),
            "its container ended with code " + end.getExitCode() + " (" + end.getReason() + ")");
    boolean atBoot =
        message.contains(NodeConfig.BOOT_FAILURE) || "StartError".equals(end.getReason());
    int failures = container.getRestartCount() + (running == null ? 1 : 0);
    return atBoot || running == null
        ? Optional.of(new PodFacts.Fault(Wording.printable(message), failures >= (atBoot ? 2 : 5)))
        : Optional.empty();
  }

  private static boolean holds(Pod pod, String type) {
    return condition(pod, type)
        .filter(condition -> "True".equals(condition.getStatus()))
        .isPresent();
  }

  private static Optional<PodCondition> condition(Pod pod, String type) {
    return Stream.ofNullable(pod.getStatus())
        .flatMap(status -> status.getConditions().stream())
        .filter(condition -> type.equals(condition.getType()))
        .findFirst();
  }
}
