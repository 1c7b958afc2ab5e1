package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.kubectl.connect.ClusterResource;
import io.mirroredqueue.kubectl.connect.Nodes;
import io.mirroredqueue.kubectl.report.QueueRow;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "queues",
    description = "List the queues with their policy, leader, mirrors and depth.")
final class QueuesCommand extends ClusterCommand {
  @Option(
      names = "--at-risk",
      description =
          "Only queues that are down, short of copies, unsynchronised, or durable and unmirrored.")
  boolean atRisk;

  @Option(names = "--vhost", paramLabel = "NAME", description = "Only this vhost. Default: all.")
  @Nullable String vhost;

  @Override
  int run(ClusterResource cluster, Nodes nodes) {
    var snapshot = nodes.snapshot();
    var chosen = new Choice(vhost, List.of()).among(snapshot);
    var rows =
        QueueRow.of(snapshot, chosen, depths(nodes, snapshot)).stream()
            .filter(row -> !atRisk || row.atRisk())
            .toList();
    if (mq.json()) {
      mq.terminal.json(rows);
    } else if (rows.isEmpty()) {
      mq.terminal.note(atRisk ? "No queue is at risk." : "No queues.");
    } else {
      QueueRow.lines(rows).forEach(mq.terminal::line);
    }
    boolean fine = atRisk ? rows.isEmpty() : rows.stream().allMatch(QueueRow::asDeclared);
    return fine ? Exit.OK : Exit.ATTENTION;
  }

  private Map<QueueId, Long> depths(Nodes nodes, Snapshot snapshot) {
    try {
      return nodes.agent(snapshot.observer()).depths();
    } catch (IOException e) {
      mq.terminal.note("warning: depths are unknown: " + Failure.describe(e));
      return Map.of();
    }
  }
}
