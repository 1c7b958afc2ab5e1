package io.mirroredqueue.broker.plan;

import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to do next about a cluster, and what to say about it.
 *
 * @param roster to record before anything else is done
 * @param restart the pod to delete
 * @param needed queues whose copies this step waits for
 */
public record Step(
    Progress progress,
    List<Order> orders,
    @Nullable Roster roster,
    @Nullable String restart,
    @Nullable Incident incident,
    Set<QueueId> needed) {
  public record Order(String node, Command command) {}

  public static Step waiting(Progress.Reason reason, String message) {
    return new Step(new Progress(reason, message), List.of(), null, null, null, Set.of());
  }

  public Step ordering(String node, Command command) {
    var all = Stream.concat(orders.stream(), Stream.of(new Order(node, command))).toList();
    return new Step(progress, all, roster, restart, incident, needed);
  }

  public Step working(Snapshot snapshot, List<Task> tasks) {
    // Tasks die with the node that runs them, so prefer one that stays.
    var staying = snapshot.staying();
    var node =
        staying.isEmpty() || staying.contains(snapshot.observer())
            ? snapshot.observer()
            : staying.get(0);
    return tasks.isEmpty() ? this : ordering(node, new Command.Work(tasks));
  }

  public Step recording(Roster next) {
    return new Step(progress, orders, next, restart, incident, needed);
  }

  public Step restarting(String pod) {
    return new Step(progress, orders, roster, pod, incident, needed);
  }

  public Step asking(Incident question) {
    return new Step(progress, orders, roster, restart, question, needed);
  }

  public Step saying(Progress other) {
    return new Step(other, orders, roster, restart, incident, needed);
  }

  public Step needing(Set<QueueId> queues) {
    return new Step(progress, orders, roster, restart, incident, queues);
  }
}
