package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.mirrors.Repair;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Restoration;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.kubectl.connect.ClusterResource;
import io.mirroredqueue.kubectl.connect.Nodes;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sync", description = "Synchronise mirrors now. A queue is blocked while it syncs.")
final class SyncCommand extends ClusterCommand {
  record Result(int queues, int synchronised, List<QueueId> left) {}

  @Parameters(index = "1..*", paramLabel = "QUEUE", description = "Default: every mirrored queue.")
  List<String> names = new ArrayList<>();

  @Option(names = "--vhost", paramLabel = "NAME", description = "Only this vhost. Default: all.")
  @Nullable String vhost;

  @Mixin Patience patience = new Patience();

  @Override
  int run(ClusterResource cluster, Nodes nodes) throws IOException, InterruptedException {
    int maxConcurrent = cluster.read().getSpec().sync().maxConcurrent();
    var snapshot = nodes.snapshot();
    var chosen = choose(snapshot);
    while (true) {
      var copies = new Copies(snapshot);
      var present =
          snapshot.queues().stream().filter(queue -> chosen.contains(queue.id())).toList();
      var left =
          present.stream().filter(queue -> copies.state(queue) != Copies.State.WHOLE).toList();
      var running = left.stream().filter(queue -> !queue.down()).toList();
      var urgent = running.stream().map(Queue::id).collect(Collectors.toSet());
      var tasks = Repair.plan(snapshot, maxConcurrent, urgent, urgent::contains);
      boolean held =
          !snapshot.agreed() || !snapshot.alarms().isEmpty() || !snapshot.jobs().isEmpty();
      if (running.isEmpty() || (tasks.isEmpty() && !held)) {
        return conclude(present.size(), left);
      }
      for (var order :
          Step.waiting(Progress.Reason.Restoring, "").working(snapshot, tasks).orders()) {
        nodes.agent(order.node()).send(order.command());
      }
      var doing =
          snapshot.agreed()
              ? Restoration.describe(snapshot, copies, running)
              : "Waiting for the nodes to agree about who is running";
      patience.pause(
          mq.terminal,
          "[" + (present.size() - left.size()) + "/" + present.size() + "] " + doing,
          "the syncs that have begun go on");
      snapshot = nodes.snapshot();
    }
  }

  private Set<QueueId> choose(Snapshot snapshot) {
    var copies = new Copies(snapshot);
    var queues = new Choice(vhost, names).among(snapshot);
    var mirrored =
        queues.stream().filter(copies::mirrored).map(Queue::id).collect(Collectors.toSet());
    var pointless = new TreeSet<>(names);
    mirrored.forEach(queue -> pointless.remove(queue.name()));
    if (!pointless.isEmpty()) {
      throw new Failure(
          "no policy mirrors " + Wording.some(pointless) + ", so there is nothing to sync");
    }
    return mirrored;
  }

  private int conclude(int queues, List<Queue> left) {
    var result = new Result(queues, queues - left.size(), left.stream().map(Queue::id).toList());
    mq.conclude(
        result,
        "Synchronised: "
            + result.synchronised()
            + " of "
            + Wording.count(queues, "mirrored queue")
            + ".");
    Restoration.describeDown(left).ifPresent(mq.terminal::note);
    var homeless = left.stream().filter(queue -> !queue.down()).map(Queue::id).toList();
    if (!homeless.isEmpty()) {
      mq.terminal.note("No running node can take the missing copies of " + Wording.some(homeless));
    }
    return left.isEmpty() ? Exit.OK : Exit.ATTENTION;
  }
}
