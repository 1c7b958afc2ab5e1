package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.kubectl.connect.ClusterResource;
import io.mirroredqueue.kubectl.connect.Nodes;
import io.mirroredqueue.kubectl.terminal.Exit;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "export", description = "Print the definitions as JSON, password hashes included.")
final class ExportCommand extends ClusterCommand {
  @Override
  int run(ClusterResource cluster, Nodes nodes) throws IOException {
    mq.terminal.json(nodes.management(nodes.bestConnected().get(0)).portableDefinitions());
    return Exit.OK;
  }
}
