package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.kubectl.connect.ClusterResource;
import io.mirroredqueue.kubectl.connect.Nodes;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** A command about one cluster. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ClusterCommand implements Callable<Integer> {
  @ParentCommand Mq mq;

  @Parameters(
      index = "0",
      paramLabel = "CLUSTER",
      description = "The name of a MirroredQueueCluster.")
  String name;

  /** Returns the exit code. */
  abstract int run(ClusterResource cluster, Nodes nodes) throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    return mq.target().withCluster(name, this::run);
  }
}
