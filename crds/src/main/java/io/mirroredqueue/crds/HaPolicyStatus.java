package io.mirroredqueue.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record HaPolicyStatus(
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription("Ready, Reconciling and Stalled (a person must act).")
        List<Condition> conditions,
    @JsonPropertyDescription("What is going on, in one line.") @Nullable String summary,
    @JsonPropertyDescription("The mode with its count or number of nodes.") @Nullable String mode,
    @JsonPropertyDescription(
            "Governed queues with all their copies synchronised / governed queues.")
        @Nullable String synced,
    @JsonPropertyDescription(
            "Queue counts, measured from the broker. Absent while no node can be asked.")
        @Nullable Queues queues,
    @JsonPropertyDescription(
            "The first of the policies that win over this one on queues that it matches.")
        List<Winner> shadowedBy,
    @JsonPropertyDescription(
            "Ties of priority, a count above the number of nodes, and other risks.")
        List<String> warnings) {

  public HaPolicyStatus {
    conditions = requireNonNullElse(conditions, List.of());
    shadowedBy = requireNonNullElse(shadowedBy, List.of());
    warnings = requireNonNullElse(warnings, List.of());
  }

  public record Queues(
      @JsonPropertyDescription("Classic queues to which this policy applies, exclusive ones aside.")
          int governed,
      @JsonPropertyDescription("Governed queues with all their copies synchronised.")
          int synchronised,
      @JsonPropertyDescription("Governed queues with fewer copies than wanted.")
          int underReplicated,
      @JsonPropertyDescription("Governed queues with all their copies, not all synchronised.")
          int unsynchronised,
      @JsonPropertyDescription("Governed queues that cannot be used now.") int down,
      @JsonPropertyDescription("Queues that this policy matches but loses to another.")
          int shadowed) {}

  public record Winner(
      @JsonPropertyDescription("The winning policy's name in the broker.") String policy,
      @JsonPropertyDescription("Its vhost.") String vhost,
      @JsonPropertyDescription("The queues that it takes from this policy.") int queues) {}
}
