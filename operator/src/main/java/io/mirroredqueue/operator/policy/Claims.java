package io.mirroredqueue.operator.policy;

import static java.util.Objects.requireNonNullElse;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.crds.HaPolicySpec;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an HaPolicy as a claim on the broker. */
final class Claims {
  private Claims() {}

  /** {@code nodes} are those that the cluster has or is about to have. */
  static Claim of(HaPolicy policy, List<String> nodes, boolean gone, @Nullable String rejection) {
    var spec = policy.getSpec();
    var meta = policy.getMetadata();
    var listed =
        requireNonNullElse(spec.nodes(), List.<String>of()).stream()
            .map(NodeNames::pod)
            .distinct()
            .toList();
    var mode =
        switch (spec.mode()) {
          case all -> Mirroring.Mode.ALL;
          case exactly -> Mirroring.Mode.EXACTLY;
          case nodes -> Mirroring.Mode.NODES;
        };
    var mirroring =
        new Mirroring(
            mode,
            requireNonNullElse(spec.count(), 0),
            listed,
            spec.syncMode() == HaPolicySpec.SyncMode.automatic,
            spec.promoteOnFailure() == HaPolicySpec.Promotion.always,
            spec.promoteOnShutdown() == HaPolicySpec.Promotion.always);
    return new Claim(
        meta.getUid(),
        meta.getName(),
        Instant.parse(meta.getCreationTimestamp()),
        policy.brokerName(),
        spec.vhosts(),
        spec.pattern(),
        spec.applyTo().name(),
        spec.priority(),
        mirroring,
        spec.syncBatchSize(),
        spec.definition(),
        spec.syncMode() == HaPolicySpec.SyncMode.paced,
        spec.deletionPolicy() == HaPolicySpec.DeletionPolicy.Retain,
        "true".equals(meta.getAnnotations().get(Api.ADOPT_ANNOTATION)),
        gone,
        problem(listed, nodes, rejection));
  }

  /** The broker accepts an unknown node, and silently keeps no mirror there. */
  private static Claim.@Nullable Problem problem(
      List<String> listed, List<String> nodes, @Nullable String rejection) {
    var unknown = listed.stream().filter(node -> !nodes.contains(node)).toList();
    if (!unknown.isEmpty()) {
      return new Claim.Problem(
          Claim.Problem.Kind.UnknownNode,
          "spec.nodes names "
              + Wording.printable(Wording.some(unknown))
              + ", but the cluster's nodes are "
              + String.join(", ", nodes));
    }
    return rejection == null
        ? null
        : new Claim.Problem(
            Claim.Problem.Kind.Rejected, "RabbitMQ refuses the policy: " + rejection);
  }
}
