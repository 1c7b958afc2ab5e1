package io.mirroredqueue.broker.migration;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a plan needs to know beyond the snapshot. Taking one asks live channels and queues.
 *
 * @param invalid why the pattern is no regular expression; nothing else is set then
 * @param fleeting the queues in these vhosts, matching or not, that end when their clients are gone
 * @param supported the cluster runs 3.13 on Mnesia
 * @param spareDisk the bytes that the fullest node has left before its disk alarm
 * @param relaxed every node lets clients redeclare a quorum queue as a classic one
 */
public record Survey(
    @Nullable String invalid,
    List<Candidate> queues,
    List<QueueId> streams,
    List<QueueId> fleeting,
    boolean supported,
    long spareDisk,
    boolean relaxed) {

  /** The classic queues whose names match a PCRE, in these vhosts or in "*". */
  public record Scope(List<String> vhosts, String pattern) {}

  /**
   * A matching classic queue.
   *
   * @param messages ready and unacknowledged, by statistics that lag up to 5 s
   * @param expiring a message near its head has an expiry of its own
   * @param operatorSettingsAfter what operator policies would set on a quorum queue of its name
   */
  public record Candidate(
      QueueId id,
      boolean exclusive,
      Map<String, JsonNode> arguments,
      List<String> droppedArguments,
      long messages,
      long bytes,
      boolean globalQos,
      boolean exclusiveConsumer,
      boolean expiring,
      boolean getsDeadLetters,
      Map<String, JsonNode> operatorSettings,
      Map<String, JsonNode> operatorSettingsAfter) {}
}
