package io.mirroredqueue.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record MigrationStatus(
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription(
            "Ready (planned or completed), Reconciling and Stalled (a person must act).")
        List<Condition> conditions,
    @JsonPropertyDescription("What is going on, in one line.") @Nullable String summary,
    @JsonPropertyDescription("Queue counts, measured from the broker.") @Nullable Queues queues,
    @JsonPropertyDescription(
            "The first of the matching classic queues, blocked ones first. kubectl mq plan shows all.")
        List<Entry> plan,
    @JsonPropertyDescription("The latest times that a vhost's clients were shut out.")
        List<Pause> pauses,
    @JsonPropertyDescription("The longest of all pauses.") @Nullable Long longestPauseMillis) {

  public MigrationStatus {
    conditions = requireNonNullElse(conditions, List.of());
    plan = requireNonNullElse(plan, List.of());
    pauses = requireNonNullElse(pauses, List.of());
  }

  public record Queues(
      @JsonPropertyDescription("Classic queues that can be migrated as they are.") int ready,
      @JsonPropertyDescription("Classic queues that can be migrated with a change of behaviour.")
          int changed,
      @JsonPropertyDescription("Classic queues that cannot be migrated.") int blocked,
      @JsonPropertyDescription("Queues of this run that are quorum queues now.") int migrated) {}

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Entry(
      @JsonPropertyDescription("The queue's vhost.") String vhost,
      @JsonPropertyDescription("The queue.") String name,
      @JsonPropertyDescription("Ready, Changed or Blocked.") String verdict,
      @JsonPropertyDescription("What changes, or what blocks it and the fix.")
          List<String> reasons) {
    public Entry {
      reasons = requireNonNullElse(reasons, List.of());
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Pause(
      @JsonPropertyDescription("The vhost.") String vhost,
      @JsonPropertyDescription("When it began.") String since,
      @JsonPropertyDescription("How long it lasted.") long millis,
      @JsonPropertyDescription("The queues that were migrated in it.") int queues,
      @JsonPropertyDescription("The first thing that went wrong in it.")
          @Nullable String failure) {}
}
