package io.mirroredqueue.broker.snapshot;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The cluster at one moment, as one running node sees it.
 *
 * @param nodes the views of the members that answered; the others are down or cut off
 * @param features absent from the first release's node image
 */
public record Snapshot(
    String observer,
    List<String> members,
    List<NodeView> nodes,
    List<String> vhosts,
    List<Policy> policies,
    List<Ownership> owned,
    List<Queue> queues,
    @Nullable Features features,
    Migrations migrations) {

  public Snapshot {
    migrations = requireNonNullElse(migrations, Migrations.NONE);
  }

  public Optional<NodeView> node(String name) {
    return nodes.stream().filter(node -> node.name().equals(name)).findFirst();
  }

  public List<String> running() {
    return nodes.stream()
        .filter(NodeView::running)
        .map(NodeView::name)
        .sorted(NodeNames.BY_ORDINAL)
        .toList();
  }

  /** The running nodes that nobody has told to stop. */
  public List<String> staying() {
    return nodes.stream()
        .filter(node -> node.running() && node.stopping() == Stopping.NO)
        .map(NodeView::name)
        .sorted(NodeNames.BY_ORDINAL)
        .toList();
  }

  /** All running nodes tell the same story, and none of them counts on a node that is silent. */
  public boolean agreed() {
    var running = running();
    var answered = nodes.stream().map(NodeView::name).toList();
    return nodes.stream()
        .filter(NodeView::running)
        .allMatch(
            node ->
                Set.copyOf(node.members()).equals(Set.copyOf(members))
                    && node.sees().containsAll(running)
                    && answered.containsAll(node.sees()));
  }

  public int leaders(String node) {
    return (int)
        queues.stream().filter(queue -> queue.classic() && queue.leader().equals(node)).count();
  }

  public List<String> alarms() {
    return nodes.stream().filter(NodeView::alarm).map(NodeView::name).toList();
  }

  public List<NodeView.Job> jobs() {
    return nodes.stream().flatMap(node -> node.jobs().stream()).toList();
  }

  public Set<QueueId> busy() {
    return jobs().stream().map(NodeView.Job::queue).collect(Collectors.toSet());
  }

  /** The queues that one of our own tasks is taking a copy from. */
  public Set<QueueId> shifting() {
    return jobs().stream()
        .filter(job -> job.kind() == NodeView.Job.Kind.SHIFT)
        .map(NodeView.Job::queue)
        .collect(Collectors.toSet());
  }
}
