package io.mirroredqueue.broker.migration;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.snapshot.Migrations;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Cuts a migration into pauses, and says when the next may begin. */
public final class Batches {
  /** These keep a pause to seconds, unless one queue alone is deeper. */
  private static final int QUEUES_PER_PAUSE = 200;

  private static final int MESSAGES_PER_PAUSE = 100_000;

  /** Lets a vhost's clients reconnect and catch up between two pauses. */
  private static final Duration BREATHER = Duration.ofSeconds(15);

  private static final int FRUITLESS_PAUSES = 3;

  private Batches() {}

  /** The next batch of these queues. Empty while each of their vhosts has only just had a pause. */
  public static Optional<Command.Migrate> next(
      Migrations.Run run, List<Verdict> left, Instant now) {
    var resting = resting(run, now);
    return left.stream()
        .map(verdict -> verdict.queue().vhost())
        .filter(vhost -> !resting.contains(vhost))
        .findFirst()
        .map(vhost -> new Command.Migrate(run.owner(), vhost, waves(left, vhost)));
  }

  public static Set<String> resting(Migrations.Run run, Instant now) {
    return run.pauses().stream()
        .filter(
            pause ->
                Instant.ofEpochMilli(pause.since() + pause.millis()).plus(BREATHER).isAfter(now))
        .map(Migrations.Pause::vhost)
        .collect(Collectors.toSet());
  }

  /** Why to stop, if more pauses would only shut clients out for nothing. */
  public static Optional<String> hopeless(Migrations.Run run) {
    var last =
        run.pauses()
            .subList(Math.max(0, run.pauses().size() - FRUITLESS_PAUSES), run.pauses().size());
    return last.size() == FRUITLESS_PAUSES && last.stream().allMatch(pause -> pause.queues() == 0)
        ? Optional.of(Wording.printable(last.get(FRUITLESS_PAUSES - 1).failure()))
        : Optional.empty();
  }

  /** What keeps a pause from beginning in a cluster that should have this many nodes. */
  public static Optional<String> obstacle(Snapshot snapshot, int nodes) {
    if (!snapshot.agreed()
        || snapshot.staying().size() < Math.max(nodes, snapshot.members().size())) {
      return Optional.of("every node to run");
    }
    if (!snapshot.alarms().isEmpty()) {
      return Optional.of(
          "the memory or disk alarm on " + Wording.some(snapshot.alarms()) + " to clear");
    }
    var copies = new Copies(snapshot);
    return snapshot.jobs().isEmpty()
            && snapshot.queues().stream()
                .allMatch(queue -> queue.shortLived() || copies.asDeclared(queue))
        ? Optional.empty()
        : Optional.of("every queue to have its copies");
  }

  /** Queues that take part in dead-lettering go together, whatever their backlog. */
  private static List<List<String>> waves(List<Verdict> left, String vhost) {
    var waves = new TreeMap<Verdict.Role, List<String>>();
    long messages = 0;
    for (var verdict :
        left.stream()
            .filter(verdict -> verdict.queue().vhost().equals(vhost))
            .sorted(Comparator.comparing(Verdict::role).thenComparingLong(Verdict::messages))
            .limit(QUEUES_PER_PAUSE)
            .toList()) {
      messages += verdict.messages();
      if (waves.isEmpty()
          || verdict.role() != Verdict.Role.NONE
          || messages <= MESSAGES_PER_PAUSE) {
        waves
            .computeIfAbsent(verdict.role(), role -> new ArrayList<>())
            .add(verdict.queue().name());
      }
    }
    return List.copyOf(waves.values());
  }
}
