package io.mirroredqueue.operator.policy;

import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.crds.HaPolicyStatus;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What there is to say about one HaPolicy.
 *
 * @param version the uid and generation of the resource that this is about
 * @param passing only queues that are being declared, deleted or moved keep it from being ready
 */
record PolicyReport(
    String version,
    Reason reason,
    String message,
    boolean passing,
    HaPolicyStatus.@Nullable Queues queues,
    List<HaPolicyStatus.Winner> shadowedBy,
    List<String> warnings) {
  /** Spelled as in conditions. */
  enum Reason {
    Ready,
    WaitingForCluster,
    WaitingForVhost,
    Applying,
    Restoring,
    QueuesDown,
    Rejected,
    UnknownNode,
    NameConflict,
    ForeignPolicy;

    static Reason of(Claim.Problem problem) {
      return valueOf(problem.kind().name());
    }

    boolean stalled() {
      return Stream.of(Claim.Problem.Kind.values()).anyMatch(kind -> kind.name().equals(name()));
    }
  }

  static String versionOf(HaPolicy policy) {
    return policy.getMetadata().getUid() + "/" + policy.getMetadata().getGeneration();
  }

  static PolicyReport unmeasured(HaPolicy policy, Reason reason, String message) {
    return new PolicyReport(versionOf(policy), reason, message, false, null, List.of(), List.of());
  }
}
