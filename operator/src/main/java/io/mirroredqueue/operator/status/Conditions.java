package io.mirroredqueue.operator.status;

import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds a resource's conditions as kstatus reads them. */
public final class Conditions {
  public static final String READY = "Ready";
  private static final int MESSAGE_LIMIT = 1000;

  private final List<Condition> before;
  private final long generation;
  private final List<Condition> built = new ArrayList<>();

  public Conditions(List<Condition> before, long generation) {
    this.before = before;
    this.generation = generation;
  }

  public static Optional<Condition> ready(List<Condition> conditions) {
    return conditions.stream().filter(condition -> condition.getType().equals(READY)).findFirst();
  }

  public static boolean readyAt(List<Condition> conditions, long generation) {
    return ready(conditions)
        .filter(
            ready ->
                ready.getStatus().equals("True") && ready.getObservedGeneration() == generation)
        .isPresent();
  }

  public static String capped(String message) {
    return message.length() <= MESSAGE_LIMIT
        ? message
        : message.substring(0, MESSAGE_LIMIT) + "...";
  }

  /** A resource that is neither ready nor stalled is reconciling, so never two at once. */
  public Conditions progress(boolean ready, boolean stalled, String reason, String message) {
    boolean reconciling = !ready && !stalled;
    return set(READY, ready, reason, message)
        .set("Reconciling", reconciling, reason, reconciling ? message : "")
        .set("Stalled", stalled, reason, stalled ? message : "");
  }

  public Conditions set(String type, boolean holds, String reason, String message) {
    var status = holds ? "True" : "False";
    var since =
        before.stream()
            .filter(old -> old.getType().equals(type) && old.getStatus().equals(status))
            .map(Condition::getLastTransitionTime)
            .findFirst()
            .orElseGet(() -> Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    built.add(new Condition(since, capped(message), generation, reason, status, type));
    return this;
  }

  public List<Condition> build() {
    return List.copyOf(built);
  }
}
