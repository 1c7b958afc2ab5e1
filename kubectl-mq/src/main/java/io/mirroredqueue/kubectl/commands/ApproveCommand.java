package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.broker.membership.LostVolumes;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.crds.Conventions;
import io.mirroredqueue.kubectl.connect.ClusterResource;
import io.mirroredqueue.kubectl.connect.Nodes;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "approve",
    description = "Show what a lost volume or a force boot will cost, and consent to it.")
final class ApproveCommand extends ClusterCommand {
  record Result(String id, String kind, String message, List<String> queues, boolean approved) {}

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  boolean yes;

  @Option(
      names = "--incident",
      paramLabel = "ID",
      description = "Fail unless this is the incident that waits.")
  @Nullable String expected;

  @Override
  int run(ClusterResource cluster, Nodes nodes) throws IOException {
    var status = cluster.read().getStatus();
    var incident = status == null ? null : status.incident();
    if (status == null || incident == null) {
      throw new Failure("nothing in " + name + " waits for consent");
    }
    if (expected != null && !expected.equals(incident.id())) {
      throw new Failure("the incident that waits is " + incident.id() + ", not " + expected);
    }
    var queues =
        incident.queues().size() < Conventions.LISTED_QUEUES
            ? incident.queues()
            : allQueues(incident, cluster, nodes);
    // Beside the question, so that redirecting the output cannot hide what is being agreed to.
    var terminal = mq.terminal;
    terminal.note("Incident " + incident.id() + " (" + incident.kind() + "): " + status.summary());
    terminal.note("");
    terminal.note("If you approve: " + incident.message());
    if (!queues.isEmpty()) {
      terminal.note("Every message in these queues is erased for good:");
      queues.forEach(queue -> terminal.note("  " + queue));
    }
    terminal.note("");
    boolean approved =
        yes || terminal.ask("To approve, type the cluster's name (" + name + "): ").equals(name);
    if (approved) {
      cluster.patch(
          Map.of("metadata", Map.of("annotations", Map.of(Api.APPROVE_ANNOTATION, incident.id()))));
    }
    mq.conclude(
        new Result(incident.id(), incident.kind(), incident.message(), queues, approved),
        approved
            ? "Approved " + incident.id() + ". Follow it with: kubectl mq status " + name
            : "Not approved; nothing was changed.");
    return approved ? Exit.OK : Exit.FAILED;
  }

  /** Status caps its list. The id covers every queue, so the same id proves the same list. */
  private List<String> allQueues(
      ClusterStatus.Incident incident, ClusterResource cluster, Nodes nodes) {
    var snapshot = nodes.snapshot();
    var unready = new PodFacts.Fault("it is not ready", false);
    var pods =
        cluster.pods().stream()
            .map(
                pod ->
                    new PodFacts(
                        pod.name(),
                        pod.uid(),
                        pod.ready(),
                        false,
                        false,
                        pod.ready() ? null : unready,
                        null))
            .toList();
    var facts =
        new ClusterFacts(
            NodeNames.first(cluster.read().getSpec().replicas(), name),
            Roster.EMPTY,
            pods,
            nodes.statuses(),
            snapshot,
            Set.of(),
            0,
            false,
            false,
            null,
            Instant.now());
    return LostVolumes.whileUp(facts, snapshot)
        .map(Step::incident)
        .filter(live -> live.id().equals(incident.id()))
        .map(live -> live.queues().stream().map(QueueId::toString).toList())
        .orElseThrow(
            () ->
                new Failure(
                    "the nodes no longer show incident "
                        + incident.id()
                        + ", so its queues cannot be listed: try again in a moment"));
  }
}
