package io.mirroredqueue.kubectl.report;

import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.mirrors.Replicas;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.kubectl.terminal.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One queue of a listing.
 *
 * @param asDeclared it is as its policy asks, which may be unmirrored or, under manual sync, behind
 */
public record QueueRow(
    String vhost,
    String name,
    String type,
    @Nullable String policy,
    String leader,
    List<String> mirrors,
    List<String> synchronised,
    @Nullable Long messages,
    String state,
    boolean atRisk,
    boolean asDeclared) {

  public static List<QueueRow> of(
      Snapshot snapshot, List<Queue> queues, Map<QueueId, Long> depths) {
    var copies = new Copies(snapshot);
    var running = snapshot.running();
    var lacking =
        Replicas.lacking(snapshot, snapshot.members()).stream()
            .map(Queue::id)
            .collect(Collectors.toSet());
    var rows = new ArrayList<QueueRow>();
    for (var queue : queues) {
      // A quorum queue lists its members whether or not they run.
      boolean fewReplicas =
          lacking.contains(queue.id())
              || (queue.replicated() && !running.containsAll(queue.holders()));
      var state = fewReplicas && !queue.down() ? Copies.State.SHORT : copies.state(queue);
      boolean whole = state == Copies.State.WHOLE;
      rows.add(
          new QueueRow(
              queue.id().vhost(),
              queue.id().name(),
              lower(queue.type()),
              queue.policy(),
              queue.leader(),
              queue.mirrors(),
              queue.synced().stream().filter(running::contains).toList(),
              depths.get(queue.id()),
              whole && queue.mirrors().isEmpty() ? "unmirrored" : lower(state),
              !whole || copies.unmirrored(queue),
              copies.asDeclared(queue) && !fewReplicas));
    }
    return rows;
  }

  public static List<String> lines(List<QueueRow> rows) {
    var table =
        new Table(
            "VHOST", "QUEUE", "TYPE", "POLICY", "LEADER", "MIRRORS", "SYNCED", "MESSAGES", "STATE");
    for (var row : rows) {
      table.add(
          row.vhost,
          row.name,
          row.type,
          row.policy,
          row.leader,
          String.join(",", row.mirrors),
          String.join(",", row.synchronised),
          row.messages,
          row.state);
    }
    return table.lines();
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
