package io.mirroredqueue.broker.policy;

import static java.util.Objects.requireNonNull;

import io.mirroredqueue.broker.policy.Claim.Problem;
import io.mirroredqueue.broker.policy.PolicyPlan.Change;
import io.mirroredqueue.broker.policy.PolicyPlan.Standing;
import io.mirroredqueue.broker.policy.PolicyPlan.Write;
import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans all of a cluster's HaPolicies together, since they hand policies to each other. */
public final class PolicyPlanner {
  private final Snapshot snapshot;
  private final String cluster;
  private final List<Claim> claims;
  private final boolean mirroring;
  private final Map<PolicyId, Policy> policies;
  private final Map<PolicyId, Ownership> notes;
  private final Map<PolicyId, List<Queue>> governed;
  private final Map<PolicyId, Claim> holders = new HashMap<>();
  private final Map<String, List<Ownership>> unclaimed = new TreeMap<>();
  private final List<Change> changes = new ArrayList<>();
  private final Map<String, Standing> standing = new HashMap<>();

  private PolicyPlanner(Snapshot snapshot, String cluster, List<Claim> claims, boolean mirroring) {
    this.mirroring = mirroring;
    this.snapshot = snapshot;
    this.cluster = cluster;
    this.claims = claims;
    this.policies =
        snapshot.policies().stream().collect(Collectors.toMap(Policy::id, Function.identity()));
    this.notes =
        snapshot.owned().stream().collect(Collectors.toMap(Ownership::policy, Function.identity()));
    this.governed = PolicyReach.governedBy(snapshot);
  }

  /** Plans for the MirroredQueueCluster whose uid is {@code cluster}. */
  public static PolicyPlan plan(Snapshot snapshot, String cluster, List<Claim> claims) {
    return new PolicyPlanner(snapshot, cluster, claims, true).plan();
  }

  /** The same for a cluster that runs RabbitMQ 4, or is about to. */
  public static PolicyPlan planWithoutMirroring(
      Snapshot snapshot, String cluster, List<Claim> claims) {
    return new PolicyPlanner(snapshot, cluster, claims, false).plan();
  }

  private PolicyPlan plan() {
    var live =
        claims.stream()
            .filter(claim -> !claim.gone())
            .sorted(Comparator.comparing(Claim::created).thenComparing(Claim::resource))
            .toList();
    live.forEach(this::stake);
    snapshot.owned().stream()
        .filter(note -> !holders.containsKey(note.policy()))
        .forEach(
            note ->
                unclaimed
                    .computeIfAbsent(note.policy().vhost(), vhost -> new ArrayList<>())
                    .add(note));
    live.forEach(claim -> standing.put(claim.owner(), push(claim)));
    unclaimed.values().forEach(notesOfVhost -> notesOfVhost.forEach(this::release));
    Twins.outdated(snapshot.policies())
        .forEach(twin -> changes.add(new Change(twin.name(), List.of(new Write.Put(twin, false)))));
    return new PolicyPlan(changes, standing);
  }

  /** A contested name stays with its recorded owner, and otherwise goes to the oldest claim. */
  private void stake(Claim claim) {
    for (var id : claim.targets(snapshot)) {
      var note = notes.get(id);
      if (!holders.containsKey(id) || (note != null && note.owner().equals(claim.owner()))) {
        holders.put(id, claim);
      }
    }
  }

  private Standing push(Claim claim) {
    var all = claim.targets(snapshot).stream().map(id -> push(claim, id)).toList();
    if (claim.problem() != null) {
      return new Standing.Stalled(claim.problem());
    }
    return Stream.of(Standing.Stalled.class, Standing.Applying.class, Standing.Staged.class)
        .flatMap(worst -> all.stream().filter(worst::isInstance))
        .findFirst()
        .orElseGet(Standing.InForce::new);
  }

  private Standing push(Claim claim, PolicyId id) {
    var holder = requireNonNull(holders.get(id));
    if (!holder.owner().equals(claim.owner())) {
      return stalled(
          Problem.Kind.NameConflict,
          "HaPolicy "
              + holder.resource()
              + " already manages "
              + id
              + ". Give one of them another spec.name, or delete one");
    }
    var current = policies.get(id);
    var note = notes.get(id);
    if (note == null && current != null && !claim.adopt()) {
      return stalled(
          Problem.Kind.ForeignPolicy,
          "The broker already has "
              + id
              + ", which no HaPolicy made. Choose another spec.name, or take it over: annotate this resource with mirroredqueue.io/adopt=true");
    }
    if (claim.problem() != null) {
      if (note != null) {
        keepLastGood(claim, note);
      }
      return new Standing.Stalled(claim.problem());
    }
    if (!mirroring) {
      var rest = claim.policy(id.vhost(), claim.mirroring()).withoutMirroring();
      return converge(claim, id, rest, false) ? new Standing.Applying() : new Standing.InForce();
    }
    var staged = Staging.widen(claim.mirroring(), queuesTakenOver(claim, id), snapshot.members());
    // Once the wanted policy is in force, a copy that falls out of step is a matter for repair.
    var wanted = claim.policy(id.vhost(), claim.mirroring());
    var widened = wanted.equals(current) ? Optional.<Mirroring>empty() : staged;
    var target = widened.map(placement -> claim.policy(id.vhost(), placement)).orElse(wanted);
    if (converge(claim, id, target, claim.paced() || widened.isPresent())) {
      return new Standing.Applying();
    }
    return widened.isPresent() ? new Standing.Staged() : new Standing.InForce();
  }

  /** The queues under this name, or under a name that the claim or a departed one is giving up. */
  private List<Queue> queuesTakenOver(Claim claim, PolicyId id) {
    var former =
        unclaimed.getOrDefault(id.vhost(), List.of()).stream()
            .filter(
                note ->
                    note.owner().equals(claim.owner())
                        || (note.applied() != null
                            && note.applied().pattern().equals(claim.pattern())))
            .map(Ownership::policy);
    return Stream.concat(Stream.of(id), former)
        .flatMap(policy -> governed.getOrDefault(policy, List.of()).stream())
        .toList();
  }

  private void keepLastGood(Claim claim, Ownership note) {
    var lastGood = note.applied();
    if (lastGood != null) {
      converge(
          claim, note.policy(), mirroring ? lastGood : lastGood.withoutMirroring(), note.paced());
    } else if (!policies.containsKey(note.policy())) {
      changes.add(new Change(claim.owner(), List.of(new Write.Disown(note.policy()))));
    }
  }

  /** The note comes first, so that no crash leaves a policy of ours looking hand-made. */
  private boolean converge(Claim claim, PolicyId id, Policy target, boolean paced) {
    var current = policies.get(id);
    var note = notes.get(id);
    var writes = new ArrayList<Write>();
    if (!target.equals(current)) {
      if (note == null) {
        writes.add(
            new Write.Own(
                new Ownership(id, claim.owner(), cluster, paced, claim.retain(), current)));
      }
      writes.add(new Write.Put(target, note != null && target.equals(note.applied())));
    }
    var done = new Ownership(id, claim.owner(), cluster, paced, claim.retain(), target);
    if (!done.equals(note)) {
      writes.add(new Write.Own(done));
    }
    if (!writes.isEmpty()) {
      changes.add(new Change(claim.owner(), writes));
    }
    return !writes.isEmpty();
  }

  /** Clears a policy that nobody claims any more, once whatever replaces it is in the broker. */
  private void release(Ownership note) {
    var id = note.policy();
    var owner =
        claims.stream()
            .filter(claim -> claim.owner().equals(note.owner()))
            .findFirst()
            .orElse(null);
    if (!snapshot.vhosts().contains(id.vhost())) {
      changes.add(new Change(note.owner(), List.of(new Write.Disown(id))));
    } else if (owner != null && owner.gone()) {
      if (owner.retain() != note.retain()) {
        changes.add(
            new Change(
                note.owner(),
                List.of(
                    new Write.Own(
                        new Ownership(
                            id,
                            note.owner(),
                            note.cluster(),
                            note.paced(),
                            owner.retain(),
                            note.applied())))));
      }
    } else if (owner != null && standing.get(owner.owner()) instanceof Standing.Stalled) {
      keepLastGood(owner, note);
    } else if ((owner != null || abandoned(note)) && !awaitsSuccessor(note)) {
      changes.add(new Change(note.owner(), List.of(new Write.Delete(id), new Write.Disown(id))));
    }
  }

  /** A note from before the cluster was re-created waits for its HaPolicy to be re-created too. */
  private boolean abandoned(Ownership note) {
    return !note.retain() && note.cluster().equals(cluster);
  }

  private boolean awaitsSuccessor(Ownership note) {
    return holders.entrySet().stream()
        .filter(held -> held.getKey().vhost().equals(note.policy().vhost()))
        .anyMatch(
            held -> {
              var successor = held.getValue();
              var state = standing.get(successor.owner());
              boolean samePattern =
                  note.applied() != null && note.applied().pattern().equals(successor.pattern());
              return state instanceof Standing.Applying
                  || (state instanceof Standing.Stalled
                      && samePattern
                      && !policies.containsKey(held.getKey()));
            });
  }

  private static Standing stalled(Problem.Kind kind, String message) {
    return new Standing.Stalled(new Problem(kind, message));
  }
}
