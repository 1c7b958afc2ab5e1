package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.NodeView;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Runs tasks as the node image's Erlang modules do: in steps, between which anything may happen.
 */
final class Tasks {
  private static final class Job {
    final Node runner;
    final Task task;
    int step;

    Job(Node runner, Task task) {
      this.runner = runner;
      this.task = task;
    }
  }

  private final Broker broker;
  private final List<Job> jobs = new ArrayList<>();

  Tasks(Broker broker) {
    this.broker = broker;
  }

  void start(Node runner, List<Task> tasks) {
    for (var task : tasks) {
      if (jobs.stream()
          .noneMatch(job -> job.runner == runner && job.task.queue().equals(task.queue()))) {
        jobs.add(new Job(runner, task));
      }
    }
  }

  List<NodeView.Job> on(Node node) {
    return jobs.stream()
        .filter(job -> job.runner == node)
        .map(job -> new NodeView.Job(job.task.queue(), kind(job.task)))
        .toList();
  }

  void abandon(List<Node> runners) {
    jobs.removeIf(job -> runners.contains(job.runner));
  }

  void tick() {
    jobs.removeIf(this::advance);
  }

  private static NodeView.Job.Kind kind(Task task) {
    return task instanceof Task.DropMirror
            || task instanceof Task.MoveLeader
            || task instanceof Task.RemoveReplica
        ? NodeView.Job.Kind.SHIFT
        : NodeView.Job.Kind.BUILD;
  }

  /** Returns whether the job is over. */
  private boolean advance(Job job) {
    var queue = broker.queue(job.task.queue()).orElse(null);
    if (queue == null) {
      changeReplicas(job.task);
      return true;
    }
    if (queue.isSyncing()) {
      return false;
    }
    boolean over = queue.down || step(job, queue);
    job.step++;
    if (over && queue.movedBy == job.runner) {
      queue.movedBy = null;
      broker.policies.apply(queue);
    }
    return over;
  }

  private boolean step(Job job, ClassicQueue queue) {
    if (job.task instanceof Task.MoveLeader move) {
      return move(job, queue, broker.node(move.node()));
    }
    if (job.step > 0) {
      return true;
    }
    if (job.task instanceof Task.DropMirror drop) {
      var node = broker.node(drop.node());
      if (Set.copyOf(queue.view().fullCopies()).equals(Set.copyOf(drop.fullCopies()))
          && queue.mirrors.contains(node)
          && nobodyStopping()) {
        queue.dropMirror(node);
        queue.replace(List.of(node));
      }
      return true;
    }
    if (job.task instanceof Task.AddMirrors add) {
      add.nodes().forEach(node -> queue.addMirror(broker.node(node)));
      if (!add.sync()) {
        return true;
      }
    }
    queue.sync();
    return !queue.isSyncing();
  }

  private boolean move(Job job, ClassicQueue queue, Node target) {
    if (job.step > 1 || queue.leader == target) {
      return true;
    }
    if (job.step == 0) {
      if (queue.synced.isEmpty()) {
        queue.movedBy = job.runner;
        broker.policies.apply(queue);
      }
      queue.addMirror(target);
      ((Task.MoveLeader) job.task).spares().forEach(spare -> queue.addMirror(broker.node(spare)));
    } else if (queue.synced.contains(target) && nobodyStopping()) {
      queue.mirrors.remove(target);
      queue.mirrors.add(0, target);
      queue.dropLeader();
      queue.replace(List.of());
    } else {
      return true;
    }
    queue.sync();
    return false;
  }

  private void changeReplicas(Task task) {
    if (!broker.hasQuorum()) {
      return;
    }
    if (task instanceof Task.AddReplica add) {
      var node = broker.node(add.node());
      if (node.running() && !broker.replicas.contains(node)) {
        broker.replicas.add(node);
      }
    } else if (task instanceof Task.RemoveReplica remove) {
      broker.replicas.remove(broker.node(remove.node()));
      Violation.unless(!broker.replicas.isEmpty(), "removed a quorum queue's last replica");
    }
  }

  private boolean nobodyStopping() {
    return broker.members.stream().allMatch(node -> node.stopping == Stopping.NO);
  }
}
