package io.mirroredqueue.broker.migration;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.policy.Twins;
import io.mirroredqueue.broker.snapshot.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges one queue by its own arguments, settings and consumers. */
final class QueueCheck {
  /** A queue has no consumer during the pause, and must not expire for that. */
  private static final Duration LEAST_EXPIRY = Duration.ofMinutes(10);

  private static final String STAYS = "Leave it classic";

  private final Survey.Candidate candidate;
  private final Map<String, JsonNode> policy;
  private final List<Finding> findings = new ArrayList<>();

  private QueueCheck(Survey.Candidate candidate, Map<String, JsonNode> policy) {
    this.candidate = candidate;
    this.policy = policy;
  }

  /** The snapshot has no {@code queue} for an exclusive one, or one that was declared after it. */
  static Verdict of(
      Survey.Candidate candidate,
      @Nullable Queue queue,
      Map<String, JsonNode> policy,
      long vhostMessages) {
    var check = new QueueCheck(candidate, policy);
    check.lifetime(queue, vhostMessages);
    check.features();
    check.overflow();
    check.fullness();
    check.changes();
    return new Verdict(candidate.id(), candidate.messages(), check.role(), check.findings);
  }

  private void lifetime(@Nullable Queue queue, long vhostMessages) {
    if (candidate.exclusive()) {
      block(
          Finding.Kind.Exclusive,
          "It is exclusive, and ends with its connection",
          STAYS + ": it was never mirrored");
    } else if (queue == null || queue.down()) {
      block(Finding.Kind.Down, "It is not running", "Plan again when it is");
    } else if (!queue.durable()) {
      block(
          Finding.Kind.Transient,
          "It is transient, and quorum queues are durable",
          STAYS + ", or have its clients declare it durable");
    } else if (queue.autoDelete()) {
      block(
          Finding.Kind.AutoDelete,
          "It is auto-delete, which quorum queues cannot be",
          STAYS + ", or have its clients use x-expires instead");
    }
    var pause = LEAST_EXPIRY.plusMillis(vhostMessages);
    if (values("expires").anyMatch(millis -> millis.asLong() < pause.toMillis())) {
      block(
          Finding.Kind.Expires,
          "It could expire while its consumers are shut out",
          STAYS + ", or raise expires above " + pause.toMillis());
    }
  }

  private void features() {
    if (candidate.id().name().startsWith("amq.")
        || candidate.arguments().containsKey("x-internal-purpose")) {
      block(Finding.Kind.Internal, "The broker or a plugin made it and names it", STAYS);
    }
    if (values("max-priority").anyMatch(levels -> levels.asInt() > 0)) {
      block(
          Finding.Kind.Priorities,
          "It has priorities, which quorum queues on 3.13 ignore",
          "Move its clients to one queue per priority");
    }
    if (candidate.globalQos()) {
      block(
          Finding.Kind.GlobalQos,
          "A consumer uses global QoS, which quorum queues refuse",
          "Set the prefetch per consumer (global=false; Celery 5.5 does)");
    }
    if (candidate.exclusiveConsumer()) {
      block(
          Finding.Kind.ExclusiveConsumer,
          "It has an exclusive consumer, and a quorum queue would let others in",
          "Use x-single-active-consumer instead");
    }
    if (!Twins.behaviour(candidate.operatorSettings())
        .equals(Twins.behaviour(candidate.operatorSettingsAfter()))) {
      block(
          Finding.Kind.OperatorPolicy,
          "Operator policies would set "
              + Twins.behaviour(candidate.operatorSettingsAfter())
              + " instead of "
              + Twins.behaviour(candidate.operatorSettings()),
          "Add an operator policy for quorum_queues with the present settings");
    }
  }

  private void overflow() {
    var argument = candidate.arguments().get("x-overflow");
    var set = candidate.operatorSettings().getOrDefault("overflow", policy.get("overflow"));
    var lenient = "reject-publish-dlx";
    if (set != null && set.asText().equals(lenient)) {
      block(
          Finding.Kind.Overflow,
          "Its policy has overflow reject-publish-dlx, under which a quorum queue drops its oldest messages",
          "Set the policy to reject-publish");
    } else if (argument != null && set != null && !argument.asText().startsWith(set.asText())) {
      block(
          Finding.Kind.Overflow,
          "Its x-overflow wins over its policy's overflow now, and would lose to it",
          "Make the two agree");
    } else if (argument != null && argument.asText().equals(lenient)) {
      change(
          Finding.Kind.Overflow,
          "reject-publish-dlx becomes reject-publish: a refused message is no longer dead-lettered");
    }
  }

  /** A full queue drops its oldest messages when those that consumers hold come back to it. */
  private void fullness() {
    boolean rejects =
        values("overflow")
            .findFirst()
            .filter(overflow -> overflow.asText().startsWith("reject"))
            .isPresent();
    boolean over =
        values("max-length").anyMatch(limit -> candidate.messages() > limit.asLong())
            || values("max-length-bytes").anyMatch(limit -> candidate.bytes() > limit.asLong());
    if (over && !rejects) {
      block(
          Finding.Kind.Full,
          "With its unacknowledged messages it is over its length limit, and would drop the oldest",
          "Let its consumers catch up, or raise the limit");
    }
  }

  private void changes() {
    if (values("expires").distinct().count() > 1) {
      change(
          Finding.Kind.Expires,
          "Its policy's expires wins over x-expires until RabbitMQ 4, where now the lower one does");
    }
    if (!candidate.droppedArguments().isEmpty()) {
      change(
          Finding.Kind.Arguments,
          "Loses "
              + String.join(", ", candidate.droppedArguments())
              + ", which clients may go on declaring");
    }
    if (expires()) {
      change(
          Finding.Kind.MessageTtl,
          (candidate.expiring() ? "Per-message TTLs start" : "The TTL starts")
              + " again for the messages that are moved");
    }
    if (candidate.getsDeadLetters()) {
      change(
          Finding.Kind.DeadLetters,
          "Dead letters that come during the pause are kept, but may get ahead of its backlog");
    }
  }

  private Verdict.Role role() {
    if (values("dead-letter-exchange").findAny().isPresent()) {
      return expires() ? Verdict.Role.TIMER : Verdict.Role.SENDER;
    }
    return candidate.getsDeadLetters() ? Verdict.Role.RECEIVER : Verdict.Role.NONE;
  }

  private boolean expires() {
    return candidate.expiring() || values("message-ttl").findAny().isPresent();
  }

  /** What its arguments, its policy and its operator policy say of a setting. */
  private Stream<JsonNode> values(String key) {
    return Stream.of(
            candidate.arguments().get("x-" + key),
            policy.get(key),
            candidate.operatorSettings().get(key))
        .filter(Objects::nonNull);
  }

  private void block(Finding.Kind kind, String message, String fix) {
    findings.add(Finding.blocker(kind, message, fix));
  }

  private void change(Finding.Kind kind, String message) {
    findings.add(Finding.change(kind, message));
  }
}
