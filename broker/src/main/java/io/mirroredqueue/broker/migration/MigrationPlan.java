package io.mirroredqueue.broker.migration;

import static java.util.Objects.requireNonNull;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What a migration would do now.
 *
 * @param twins the policies to add before any queue is swapped
 * @param endangered queues that stay classic, and that the broker may delete when their clients are
 *     shut out
 */
public record MigrationPlan(List<Verdict> verdicts, List<Policy> twins, List<QueueId> endangered) {
  /** Each node holds a queue's messages in the spool and in Raft's two logs at once. */
  private static final int COPIES_ON_DISK = 3;

  private static final int BYTES_BESIDE_BODY = 400;

  public static MigrationPlan of(Snapshot snapshot, Survey survey) {
    var queues =
        snapshot.queues().stream().collect(Collectors.toMap(Queue::id, Function.identity()));
    var perVhost =
        survey.queues().stream()
            .collect(
                Collectors.groupingBy(
                    queue -> queue.id().vhost(),
                    Collectors.summingLong(Survey.Candidate::messages)));
    var present = new PolicyCarry(snapshot, List.of(), List.of());
    var verdicts = new TreeMap<QueueId, Verdict>();
    long spare = survey.spareDisk();
    // The smallest first, so that one deep queue does not take the disk from all others.
    for (var candidate :
        survey.queues().stream()
            .sorted(Comparator.comparingLong(MigrationPlan::diskNeeded))
            .toList()) {
      var queue = queues.get(candidate.id());
      var verdict =
          QueueCheck.of(
                  candidate,
                  queue,
                  queue == null ? Map.of() : present.definition(queue),
                  perVhost.getOrDefault(candidate.id().vhost(), 0L))
              .with(ofCluster(survey, diskNeeded(candidate), spare));
      spare -= verdict.movable() ? diskNeeded(candidate) : 0;
      verdicts.put(candidate.id(), verdict);
    }
    var movable =
        verdicts.values().stream()
            .filter(Verdict::movable)
            .map(verdict -> requireNonNull(queues.get(verdict.queue())))
            .toList();
    var carry = new PolicyCarry(snapshot, survey.streams(), movable);
    movable.forEach(
        queue ->
            verdicts.computeIfPresent(
                queue.id(), (id, verdict) -> verdict.with(carry.findings(queue))));
    var moving =
        verdicts.values().stream()
            .filter(Verdict::movable)
            .map(Verdict::queue)
            .collect(Collectors.toSet());
    var paused = moving.stream().map(QueueId::vhost).collect(Collectors.toSet());
    return new MigrationPlan(
        List.copyOf(verdicts.values()),
        carry.twins(),
        survey.fleeting().stream()
            .filter(queue -> paused.contains(queue.vhost()) && !moving.contains(queue))
            .sorted()
            .toList());
  }

  public List<Verdict> movable() {
    return verdicts.stream().filter(Verdict::movable).toList();
  }

  public int count(Verdict.State state) {
    return (int) verdicts.stream().filter(verdict -> verdict.state() == state).count();
  }

  public String summary() {
    return count(Verdict.State.Ready)
        + " ready, "
        + count(Verdict.State.Changed)
        + " ready with a change, "
        + count(Verdict.State.Blocked)
        + " blocked"
        + (endangered.isEmpty()
            ? ""
            : ". Like any disconnection, the pause can end auto-delete, exclusive or expiring queues: "
                + Wording.some(endangered));
  }

  private static List<Finding> ofCluster(Survey survey, long needed, long spare) {
    if (!survey.supported()) {
      return List.of(
          Finding.blocker(
              Finding.Kind.Series,
              "Queues can be migrated only on RabbitMQ 3.13 without Khepri",
              "Move it with a shovel"));
    }
    if (!survey.relaxed()) {
      return List.of(
          Finding.blocker(
              Finding.Kind.Redeclaration,
              "Clients that declare it would be refused afterwards",
              "Remove " + NodeConfig.RELAXED_CHECKS + " from the cluster's spec.config"));
    }
    return needed <= spare
        ? List.of()
        : List.of(
            Finding.blocker(
                Finding.Kind.Disk,
                "Moving it takes "
                    + (needed >> 20)
                    + " MiB on each node, which is more than one of them has to spare",
                "Consume its backlog, or raise the cluster's storage.size"));
  }

  private static long diskNeeded(Survey.Candidate queue) {
    return COPIES_ON_DISK * (queue.bytes() + BYTES_BESIDE_BODY * queue.messages());
  }
}
