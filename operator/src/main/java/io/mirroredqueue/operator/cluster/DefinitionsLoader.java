package io.mirroredqueue.operator.cluster;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.definitions.Definitions;
import io.mirroredqueue.broker.definitions.Import;
import io.mirroredqueue.broker.definitions.Receipt;
import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import io.mirroredqueue.operator.status.Events;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Imports spec.definitions, once for each version of the files. */
final class DefinitionsLoader {
  private static final String NOTE = "definitions";

  private record Refusal(String digest, String reason) {}

  private final Lane lane;
  private final Events events;
  private volatile Receipt receipt = Receipt.NONE;
  private volatile @Nullable Refusal refusal;

  DefinitionsLoader(Lane lane, Events events) {
    this.lane = lane;
    this.events = events;
  }

  /** Returns what keeps the definitions from being in the broker. */
  Optional<Progress> ensure(
      Cached cached,
      Definitions definitions,
      Login login,
      Observation observation,
      BrokerAccess access) {
    var refused = refusal;
    if (receipt.digest().equals(definitions.digest())) {
      return Optional.empty();
    }
    if (refused != null && refused.digest().equals(definitions.digest())) {
      return Optional.of(
          new Progress(
              Progress.Reason.InvalidInput,
              "RabbitMQ refuses spec.definitions: " + refused.reason()));
    }
    var cluster = cached.names().cluster();
    var policies = cached.all(HaPolicy.class);
    lane.offer(
        observation,
        () ->
            access.call(
                broker ->
                    load(
                        broker,
                        cluster,
                        definitions,
                        login,
                        id -> claimant(policies, id).isPresent())));
    return Optional.of(
        new Progress(
            Progress.Reason.Configuring,
            "Importing definitions"
                + lane.failure().map(failure -> " (last attempt: " + failure + ")").orElse("")));
  }

  List<String> warnings(Cached cached, Definitions definitions) {
    var policies = cached.all(HaPolicy.class);
    var beaten =
        definitions.policies().stream()
            .flatMap(
                id ->
                    claimant(policies, id).stream()
                        .map(winner -> "HaPolicy " + winner + " wins over " + id))
            .toList();
    var warnings = new ArrayList<String>();
    if (!receipt.skipped().isEmpty()) {
      warnings.add(
          "Skipped in spec.definitions: "
              + Wording.printable(String.join(", ", receipt.skipped())));
    }
    if (!beaten.isEmpty()) {
      warnings.add("In spec.definitions: " + Wording.some(beaten));
    }
    return warnings;
  }

  /**
   * After a restart a missing plugin may be there, and after a stop the cluster may be a new one.
   */
  void forget(boolean receiptToo) {
    refusal = null;
    receipt = receiptToo ? Receipt.NONE : receipt;
  }

  private void load(
      ManagementClient broker,
      MirroredQueueCluster cluster,
      Definitions definitions,
      Login login,
      Predicate<PolicyId> claimed)
      throws IOException {
    var last = broker.note(NOTE, Receipt.class).orElse(Receipt.NONE);
    if (last.digest().equals(definitions.digest())) {
      receipt = last;
      return;
    }
    var planned = Import.plan(definitions, last, broker.users(), login.user(), claimed);
    try {
      broker.load(planned.json());
    } catch (ManagementClient.Rejected e) {
      refusal = new Refusal(definitions.digest(), String.valueOf(e.getMessage()));
      return;
    }
    // Noted as retained and ownerless, which is what lets a later HaPolicy take a name over.
    for (var policy : planned.policies()) {
      broker.putOwnership(
          new Ownership(policy, NOTE, cluster.getMetadata().getUid(), false, true, null));
    }
    broker.putNote(NOTE, planned.receipt());
    receipt = planned.receipt();
    events.normal(
        cluster,
        "DefinitionsImported",
        "Imported spec.definitions, version " + definitions.digest());
  }

  private static Optional<String> claimant(List<HaPolicy> policies, PolicyId id) {
    return policies.stream()
        .filter(
            policy ->
                policy.brokerName().equals(id.name())
                    && Claim.covers(policy.getSpec().vhosts(), id.vhost()))
        .map(policy -> policy.getMetadata().getName())
        .findFirst();
  }
}
