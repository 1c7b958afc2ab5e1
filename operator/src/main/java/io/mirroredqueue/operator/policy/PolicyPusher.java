package io.mirroredqueue.operator.policy;

import static java.util.Objects.requireNonNull;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.broker.policy.PolicyPlan;
import io.mirroredqueue.broker.policy.PolicyPlan.Write;
import io.mirroredqueue.broker.policy.PolicyPlanner;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.operator.cluster.BrokerAccess;
import io.mirroredqueue.operator.cluster.Cached;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import io.mirroredqueue.operator.status.Events;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a cluster's reconcile that writes its HaPolicies to the broker and reports on them.
 */
public final class PolicyPusher {
  private final ResourceID id;
  private final PolicyBoard board;
  private final Events events;
  private final Lane lane;

  /** By policy version: why the broker refused it. It is not sent again until something changes. */
  private final Map<String, String> rejections = new ConcurrentHashMap<>();

  private List<String> running = List.of();
  private List<HaPolicy> previous = List.of();

  public PolicyPusher(ResourceID id, PolicyBoard board, Events events, Lane lane) {
    this.id = id;
    this.board = board;
    this.events = events;
    this.lane = lane;
  }

  /**
   * Returns whether nothing is left to do.
   *
   * @param access empty while the broker must not be written to
   * @param mirroring false on RabbitMQ 4, and on the way there
   */
  public boolean reconcile(
      Cached cached, Observation observation, Optional<BrokerAccess> access, boolean mirroring) {
    var live = cached.all(HaPolicy.class);
    // The cache drops a deleted policy just before the event that buries it arrives.
    var uids = live.stream().map(PolicyPusher::uid).collect(Collectors.toSet());
    previous.stream().filter(policy -> !uids.contains(uid(policy))).forEach(board::buryUnlessKnown);
    // An edit is judged by a snapshot from before it, so the observer must look again soon.
    boolean edited = !versions(live).equals(versions(previous));
    previous = live;
    var buried = board.buried(id);
    var snapshot = observation.snapshot();
    if (snapshot == null) {
      post(
          live,
          policy ->
              PolicyReport.unmeasured(
                  policy,
                  PolicyReport.Reason.WaitingForCluster,
                  "Waiting for a node of " + id.getName() + " to run"));
      return true;
    }
    forgetStaleRejections(live, snapshot);
    var cluster = cached.names().cluster();
    var nodes =
        Stream.concat(
                NodeNames.first(cluster.getSpec().replicas(), id.getName()).stream(),
                snapshot.members().stream())
            .distinct()
            .toList();
    var claims = new HashMap<String, Claim>();
    live.forEach(
        policy ->
            claims.put(
                uid(policy),
                Claims.of(policy, nodes, false, rejections.get(PolicyReport.versionOf(policy)))));
    buried.forEach(policy -> claims.putIfAbsent(uid(policy), Claims.of(policy, nodes, true, null)));
    var plan =
        mirroring
            ? PolicyPlanner.plan(
                snapshot, cluster.getMetadata().getUid(), List.copyOf(claims.values()))
            : PolicyPlanner.planWithoutMirroring(
                snapshot, cluster.getMetadata().getUid(), List.copyOf(claims.values()));
    if (plan.changes().isEmpty()) {
      lane.idle();
      board.clearOldGraves(id);
    } else {
      // Somebody may have made a policy of that name by hand since the last look.
      if (edited
          && plan.changes().stream()
              .anyMatch(change -> change.writes().get(0) instanceof Write.Own)) {
        lane.distrust();
      }
      var owners = live.stream().collect(Collectors.toMap(PolicyPusher::uid, Function.identity()));
      access.ifPresent(
          broker ->
              lane.offer(observation, () -> broker.call(client -> apply(client, plan, owners))));
    }
    var why =
        cluster.getSpec().paused()
            ? ": the cluster is paused"
            : lane.failure().map(failure -> ": " + failure).orElse("");
    var reporter = new PolicyReporter(snapshot, observation.justShort(), why, mirroring);
    post(
        live,
        policy ->
            reporter.report(
                policy,
                requireNonNull(claims.get(uid(policy))),
                requireNonNull(plan.standing().get(uid(policy)))));
    return !edited
        && plan.changes().isEmpty()
        && buried.isEmpty()
        && plan.standing().values().stream()
            .noneMatch(PolicyPlan.Standing.Staged.class::isInstance);
  }

  public void close() {
    board.post(id, Map.of());
  }

  /** A restart may have enabled the plugin that a refused key belongs to. */
  private void forgetStaleRejections(List<HaPolicy> live, Snapshot snapshot) {
    if (!running.containsAll(snapshot.running())) {
      rejections.clear();
    }
    running = snapshot.running();
    rejections.keySet().retainAll(versions(live));
  }

  private void apply(ManagementClient broker, PolicyPlan plan, Map<String, HaPolicy> owners)
      throws IOException {
    var refused = new HashSet<String>();
    for (var change : plan.changes()) {
      var owner = owners.get(change.owner());
      try {
        for (var write : refused.contains(change.owner()) ? List.<Write>of() : change.writes()) {
          write(broker, write, owner);
        }
      } catch (ManagementClient.Rejected e) {
        if (owner == null
            || rejections.put(PolicyReport.versionOf(owner), String.valueOf(e.getMessage()))
                != null) {
          throw e;
        }
        refused.add(change.owner());
      }
    }
  }

  private void write(ManagementClient broker, Write write, @Nullable HaPolicy owner)
      throws IOException {
    if (write instanceof Write.Own own) {
      broker.putOwnership(own.note());
    } else if (write instanceof Write.Put put) {
      broker.putPolicy(put.policy());
      if (put.drifted() && owner != null) {
        events.warning(
            owner,
            "PolicyRestored",
            "Put back " + put.policy().id() + ", which was changed or deleted by hand");
      }
    } else if (write instanceof Write.Delete delete) {
      broker.deletePolicy(delete.policy());
    } else if (write instanceof Write.Disown disown) {
      broker.deleteOwnership(disown.policy());
    }
  }

  private void post(List<HaPolicy> policies, Function<HaPolicy, PolicyReport> report) {
    board.post(id, policies.stream().collect(Collectors.toMap(ResourceID::fromResource, report)));
  }

  private static Set<String> versions(List<HaPolicy> policies) {
    return policies.stream().map(PolicyReport::versionOf).collect(Collectors.toSet());
  }

  private static String uid(HaPolicy policy) {
    return policy.getMetadata().getUid();
  }
}
