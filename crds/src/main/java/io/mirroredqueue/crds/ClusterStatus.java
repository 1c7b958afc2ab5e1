package io.mirroredqueue.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Queue figures are absent while no node can be asked: unknown is never shown as zero. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ClusterStatus(
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription("Ready, Available, Reconciling and Stalled (a person must act).")
        List<Condition> conditions,
    @JsonPropertyDescription("What is going on, in one line.") @Nullable String summary,
    @StatusReplicas @JsonPropertyDescription("The number of pods.") int replicas,
    @LabelSelector @JsonPropertyDescription("The label selector of the pods.")
        @Nullable String selector,
    @JsonPropertyDescription("Running members / wanted nodes.") @Nullable String nodes,
    @JsonPropertyDescription(
            "Mirrored queues with all their copies synchronised / mirrored queues.")
        @Nullable String synced,
    @JsonPropertyDescription("Durable queues that have one copy by design.")
        @Nullable Integer unmirrored,
    @JsonPropertyDescription("The RabbitMQ versions that the nodes run.") @Nullable String version,
    @JsonPropertyDescription("Queue counts, measured from the broker.") @Nullable Queues queues,
    @JsonPropertyDescription("Each node.") List<Member> members,
    @JsonPropertyDescription("Risks that need no action right now.") List<String> warnings,
    @JsonPropertyDescription("A step that may lose data, and so waits for consent.")
        @Nullable Incident incident,
    @JsonPropertyDescription("The Secret for Service Binding.") @Nullable Binding binding) {

  public ClusterStatus {
    conditions = requireNonNullElse(conditions, List.of());
    members = requireNonNullElse(members, List.of());
    warnings = requireNonNullElse(warnings, List.of());
  }

  public record Binding(@JsonPropertyDescription("The Secret's name.") String name) {}

  public record Queues(
      @JsonPropertyDescription("Classic queues whose policy asks for more than one copy.")
          int mirrored,
      @JsonPropertyDescription("Mirrored queues with all their copies synchronised.")
          int synchronised,
      @JsonPropertyDescription("Running queues with fewer copies than wanted.") int underReplicated,
      @JsonPropertyDescription("Mirrored queues with all their copies, not all synchronised.")
          int unsynchronised,
      @JsonPropertyDescription("Queues that cannot be used now.") int down,
      @JsonPropertyDescription("Durable queues that have one copy by design.") int unmirrored) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Member(
      @JsonPropertyDescription("The pod.") String name,
      @JsonPropertyDescription("What the node is doing.") String state,
      @JsonPropertyDescription("The Kubernetes node that runs the pod.") @Nullable String host,
      @JsonPropertyDescription("The zone of that Kubernetes node.") @Nullable String zone,
      @JsonPropertyDescription("The classic queues that the node leads.") @Nullable Integer leaders,
      @JsonPropertyDescription("Whether the node could stop now with nothing lost.")
          @Nullable Boolean mayStop,
      @JsonPropertyDescription("Why it may not stop, or why it is not running.")
          @Nullable String reason) {}

  public record Incident(
      @JsonPropertyDescription(
              "Set the annotation mirroredqueue.io/approve to this value to consent.")
          String id,
      @JsonPropertyDescription("VolumeLost, ForceBoot or CredentialsLost.") String kind,
      @JsonPropertyDescription("What consent would do, and what it would cost.") String message,
      @JsonPropertyDescription("The first of the queues whose messages would be given up.")
          List<String> queues) {
    public Incident {
      queues = requireNonNullElse(queues, List.of());
    }
  }
}
