package io.mirroredqueue.kubectl.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.mirrors.Copies;
import io.mirroredqueue.broker.plan.Restoration;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.restart.StopVerdict;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.kubectl.terminal.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's status, with the verdicts taken afresh from the broker: the operator may be down.
 *
 * @param live a node answered; otherwise all is as the operator last recorded it
 * @param problems what the broker shows to be amiss now
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Overview(
    String cluster,
    boolean healthy,
    boolean live,
    String summary,
    List<Node> nodes,
    ClusterStatus.@Nullable Queues queues,
    List<String> problems,
    List<String> warnings,
    ClusterStatus.@Nullable Incident incident) {

  /** The queues that block a stop, or are offline during one, are listed in full. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Node(
      String name,
      String state,
      @Nullable String host,
      @Nullable String zone,
      @Nullable Long leaders,
      @Nullable Boolean mayStop,
      @Nullable String reason,
      List<QueueId> queues) {}

  public static Overview of(MirroredQueueCluster cluster, @Nullable Snapshot snapshot) {
    var status = Optional.ofNullable(cluster.getStatus());
    var members = new TreeMap<String, ClusterStatus.Member>(NodeNames.BY_ORDINAL);
    if (snapshot != null) {
      snapshot
          .members()
          .forEach(
              name ->
                  members.put(
                      name,
                      new ClusterStatus.Member(name, "Absent", null, null, null, null, null)));
    }
    status.ifPresent(
        known -> known.members().forEach(member -> members.put(member.name(), member)));
    var reported = Reported.of(cluster);
    var problems = snapshot == null ? List.<String>of() : problems(snapshot);
    return new Overview(
        cluster.getMetadata().getName(),
        reported.ready()
            && problems.isEmpty()
            && (snapshot != null || cluster.getSpec().replicas() == 0),
        snapshot != null,
        reported.summary(),
        members.values().stream().map(member -> node(member, snapshot)).toList(),
        status.map(ClusterStatus::queues).orElse(null),
        problems,
        status.map(ClusterStatus::warnings).orElse(List.of()),
        status.map(ClusterStatus::incident).orElse(null));
  }

  private static List<String> problems(Snapshot snapshot) {
    var problems = new ArrayList<String>();
    var absent =
        snapshot.members().stream().filter(name -> !snapshot.running().contains(name)).toList();
    if (!absent.isEmpty()) {
      problems.add("Not running: " + Wording.some(absent));
    }
    if (!snapshot.alarms().isEmpty()) {
      problems.add(
          "A memory or disk alarm on " + Wording.some(snapshot.alarms()) + " blocks publishers");
    }
    Restoration.describeDown(snapshot.queues()).ifPresent(problems::add);
    var copies = new Copies(snapshot);
    var unrestored = copies.unrestored();
    if (!unrestored.isEmpty()) {
      problems.add(Restoration.describe(snapshot, copies, unrestored));
    }
    return problems;
  }

  private static Node node(ClusterStatus.Member member, @Nullable Snapshot snapshot) {
    var name = member.name();
    if (snapshot == null || !snapshot.running().contains(name)) {
      // A recorded "may stop" is never repeated: somebody might act on it.
      boolean outdated = member.mayStop() != null;
      return new Node(
          name,
          outdated ? "Unknown" : member.state(),
          member.host(),
          member.zone(),
          null,
          null,
          outdated ? "it does not answer" : member.reason(),
          List.of());
    }
    var state = snapshot.staying().contains(name) ? "Running" : "Stopping";
    long leaders = snapshot.leaders(name);
    var verdict = StopRule.mayStop(snapshot, name);
    if (verdict instanceof StopVerdict.Blocked blocked) {
      return new Node(
          name,
          state,
          member.host(),
          member.zone(),
          leaders,
          false,
          blocked.explain(),
          blocked.queues());
    }
    var offline = ((StopVerdict.Allowed) verdict).offlineMeanwhile();
    var reason = offline.isEmpty() ? null : "offline meanwhile: " + Wording.some(offline);
    return new Node(name, state, member.host(), member.zone(), leaders, true, reason, offline);
  }

  public List<String> lines() {
    var lines = new ArrayList<String>();
    lines.add("Cluster:  " + cluster);
    lines.add("Status:   " + summary);
    if (queues != null) {
      lines.add(
          "Queues:   %s/%s mirrored queues synchronised, %s unmirrored, %s down"
              .formatted(
                  queues.synchronised(), queues.mirrored(), queues.unmirrored(), queues.down()));
    }
    problems.stream()
        .filter(problem -> !summary.contains(problem))
        .forEach(problem -> lines.add("Problem:  " + problem));
    warnings.forEach(warning -> lines.add("Warning:  " + warning));
    if (incident != null) {
      lines.add(
          "Incident: "
              + incident.kind()
              + " waits for consent; see what it costs with: kubectl mq approve "
              + cluster);
    }
    if (!nodes.isEmpty()) {
      var table = new Table("NODE", "STATE", "HOST", "ZONE", "LEADERS", "MAY STOP", "WHY");
      for (var node : nodes) {
        var mayStop = Optional.ofNullable(node.mayStop()).map(may -> may ? "yes" : "no").orElse("");
        table.add(
            node.name(),
            node.state(),
            node.host(),
            node.zone(),
            node.leaders(),
            mayStop,
            node.reason());
      }
      lines.add("");
      lines.addAll(table.lines());
    }
    return lines;
  }
}
