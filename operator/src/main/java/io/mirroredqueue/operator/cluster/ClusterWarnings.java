package io.mirroredqueue.operator.cluster;

import static java.util.Objects.requireNonNull;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.crds.ClusterStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Risks that a cluster runs by its users' choice. */
final class ClusterWarnings {
  private ClusterWarnings() {}

  static List<String> of(ClusterFacts facts, List<ClusterStatus.Member> members) {
    var warnings = new ArrayList<String>();
    int replicas = facts.wanted().size();
    if (replicas == 1 || replicas == 2) {
      warnings.add(
          "With "
              + Wording.count(replicas, "node")
              + " no majority survives a stop, so every restart is an outage");
    }
    shared(members, ClusterStatus.Member::host, "host")
        .or(() -> shared(members, ClusterStatus.Member::zone, "zone"))
        .ifPresent(warnings::add);
    var snapshot = facts.snapshot();
    if (snapshot != null) {
      warnings.addAll(ofQueues(snapshot));
    }
    return warnings;
  }

  private static List<String> ofQueues(Snapshot snapshot) {
    var warnings = new ArrayList<String>();
    var copies = new Copies(snapshot);
    var unmirrored = ids(snapshot, copies::unmirrored);
    if (!unmirrored.isEmpty()) {
      warnings.add(
          "Unmirrored, and so offline whenever their node restarts: " + Wording.some(unmirrored));
    }
    var churning = ids(snapshot, queue -> copies.mirrored(queue) && queue.shortLived());
    if (!churning.isEmpty()) {
      warnings.add(
          "Mirroring "
              + Wording.count(churning.size(), "transient or auto-delete queue")
              + ", which costs much and protects little: narrow the policy's pattern");
    }
    var lossy =
        ids(
            snapshot,
            queue ->
                copies.mirrored(queue)
                    && !queue.heirIsSynced()
                    && !queue.mirrors().isEmpty()
                    && requireNonNull(queue.mirroring()).unsafeOnFailure());
    if (!lossy.isEmpty()) {
      warnings.add(
          "A failure would promote an unsynchronised mirror and lose messages of "
              + Wording.some(lossy));
    }
    if (!snapshot.alarms().isEmpty()) {
      warnings.add(
          "A memory or disk alarm on "
              + Wording.some(snapshot.alarms())
              + " blocks publishers and holds syncs");
    }
    return warnings;
  }

  /** Only if that place holds half of the nodes or more, since losing it then stops the cluster. */
  private static Optional<String> shared(
      List<ClusterStatus.Member> members,
      Function<ClusterStatus.Member, @Nullable String> place,
      String noun) {
    var byPlace = new TreeMap<String, List<String>>();
    members.forEach(
        member ->
            Optional.ofNullable(place.apply(member))
                .ifPresent(
                    name ->
                        byPlace
                            .computeIfAbsent(name, key -> new ArrayList<>())
                            .add(member.name())));
    return byPlace.entrySet().stream()
        .filter(
            entry ->
                entry.getValue().size() > 1
                    && (noun.equals("host") || entry.getValue().size() * 2 >= members.size()))
        .findFirst()
        .map(
            entry ->
                Wording.some(entry.getValue())
                    + " share the "
                    + noun
                    + " "
                    + entry.getKey()
                    + ", so one failure can take them together");
  }

  private static List<QueueId> ids(Snapshot snapshot, Predicate<Queue> test) {
    return snapshot.queues().stream().filter(test).map(Queue::id).toList();
  }
}
