package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.kubectl.connect.ClusterResource;
import io.mirroredqueue.kubectl.connect.Nodes;
import io.mirroredqueue.kubectl.report.Reported;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.time.Instant;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "restart", description = "Restart the nodes one at a time, each once it may stop.")
final class RestartCommand extends ClusterCommand {
  record Result(String restartedAt, boolean finished) {}

  @Option(names = "--no-wait", description = "Ask for the restart and return.")
  boolean noWait;

  @Mixin Patience patience = new Patience();

  @Override
  int run(ClusterResource cluster, Nodes nodes) throws InterruptedException {
    var spec = cluster.read().getSpec();
    if (spec.paused()) {
      throw new Failure(
          name + " is paused, so nothing would restart: set spec.paused to false first");
    }
    if (spec.replicas() == 0) {
      throw new Failure(name + " is stopped: raise spec.replicas to start it");
    }
    var at = cluster.serverTime();
    cluster.patch(Map.of("spec", Map.of("restartedAt", at.toString())));
    if (noWait) {
      mq.conclude(new Result(at.toString(), false), "Asked for a restart of " + name + ".");
      return Exit.OK;
    }
    mq.terminal.note(
        "Restarting " + name + ". The operator goes on if you interrupt this command.");
    follow(cluster, at);
    mq.conclude(new Result(at.toString(), true), "Restarted " + name + "; it is ready.");
    return Exit.OK;
  }

  private void follow(ClusterResource cluster, Instant at) throws InterruptedException {
    while (true) {
      // Pods first, so that a Ready from before the last pod was replaced cannot end the wait.
      var fresh = cluster.pods().stream().filter(pod -> !pod.created().isBefore(at)).toList();
      long back = fresh.stream().filter(ClusterResource.NodePod::ready).count();
      var resource = cluster.read();
      var reported = Reported.of(resource);
      int replicas = resource.getSpec().replicas();
      if (reported.stalled()) {
        throw new Failure(
            "the restart is stalled, and goes on once this is mended: " + reported.summary());
      }
      if (reported.ready() && back >= replicas) {
        return;
      }
      patience.pause(
          mq.terminal,
          "[" + back + "/" + replicas + "] " + reported.summary(),
          "the operator goes on with the restart");
    }
  }
}
