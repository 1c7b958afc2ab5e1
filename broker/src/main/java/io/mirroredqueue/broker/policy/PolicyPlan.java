package io.mirroredqueue.broker.policy;

import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.util.List;
import java.util.Map;

/**
 * The writes that bring the broker's policies in line with the claims, and where each claim stands.
 *
 * @param standing by the claim's owner
 */
public record PolicyPlan(List<Change> changes, Map<String, Standing> standing) {
  /** Writes on one policy, to be made in order and abandoned at the first failure. */
  public record Change(String owner, List<Write> writes) {}

  public sealed interface Write {
    record Own(Ownership note) implements Write {}

    /** The policy has {@code drifted} if somebody changed or deleted it by hand. */
    record Put(Policy policy, boolean drifted) implements Write {}

    record Delete(PolicyId policy) implements Write {}

    record Disown(PolicyId policy) implements Write {}
  }

  public sealed interface Standing {
    /** In every vhost that exists, the broker holds what the claim asks for. */
    record InForce() implements Standing {}

    record Applying() implements Standing {}

    /** In force on more nodes than asked, until the new copies are synchronised. */
    record Staged() implements Standing {}

    record Stalled(Claim.Problem problem) implements Standing {}
  }
}
