package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.kubectl.connect.ClusterResource;
import io.mirroredqueue.kubectl.connect.Nodes;
import io.mirroredqueue.kubectl.report.Overview;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Failure;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "Show the nodes, their leaders, and whether each may stop now.")
final class StatusCommand extends ClusterCommand {
  @Override
  int run(ClusterResource cluster, Nodes nodes) {
    var resource = cluster.read();
    Snapshot snapshot = null;
    if (resource.getSpec().replicas() > 0) {
      try {
        snapshot = nodes.snapshot();
      } catch (Failure e) {
        // A cluster that is down is when status is needed most.
        mq.terminal.note(
            "warning: " + e.getMessage() + "; showing what the operator last recorded");
      }
    }
    var overview = Overview.of(resource, snapshot);
    if (mq.json()) {
      mq.terminal.json(overview);
    } else {
      overview.lines().forEach(mq.terminal::line);
    }
    return overview.healthy() ? Exit.OK : Exit.ATTENTION;
  }
}
