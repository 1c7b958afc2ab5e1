package io.mirroredqueue.e2e.broker;

import java.util.List;
import java.util.Set;

/** The copies that a scenario expects of a queue. */
public record Wanted(String description, Rule rule) {
  /** Judges a queue, given the pods that are up. */
  public interface Rule {
    boolean holds(Copies queue, List<String> pods);
  }

  /** Wants that many copies, synchronised or not, or one on every pod if there are fewer. */
  public static Wanted copies(int count) {
    return new Wanted(
        count == Integer.MAX_VALUE ? "a copy on every node" : count + " copies",
        (queue, pods) -> queue.holders().size() == Math.min(count, pods.size()));
  }

  public static Wanted synced(int count) {
    return copies(count).inSync();
  }

  public static Wanted everywhere() {
    return synced(Integer.MAX_VALUE);
  }

  public static Wanted unmirrored() {
    return new Wanted("no mirror", (queue, pods) -> queue.mirrors().isEmpty());
  }

  public static Wanted unsynced(int count) {
    return copies(count)
        .and("no synchronised mirror", (queue, pods) -> queue.synchronised().isEmpty());
  }

  public static Wanted on(List<String> holders) {
    return new Wanted(
            "copies on " + holders,
            (queue, pods) -> Set.copyOf(queue.holders()).equals(Set.copyOf(holders)))
        .inSync();
  }

  public Wanted under(String policy) {
    return and("policy " + policy, (queue, pods) -> queue.policy().equals(policy));
  }

  public Wanted and(String more, Rule also) {
    return new Wanted(
        description + ", " + more,
        (queue, pods) -> rule.holds(queue, pods) && also.holds(queue, pods));
  }

  public boolean metBy(Copies queue, List<String> pods) {
    return queue.running() && pods.containsAll(queue.holders()) && rule.holds(queue, pods);
  }

  private Wanted inSync() {
    return and("synchronised", (queue, pods) -> queue.synchronised().equals(queue.mirrors()));
  }
}
