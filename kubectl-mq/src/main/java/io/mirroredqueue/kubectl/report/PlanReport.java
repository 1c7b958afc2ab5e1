package io.mirroredqueue.kubectl.report;

import io.mirroredqueue.broker.migration.Finding;
import io.mirroredqueue.broker.migration.MigrationPlan;
import io.mirroredqueue.broker.migration.Verdict;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.kubectl.terminal.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** A migration plan in full. */
public record PlanReport(
    String summary, List<Row> queues, List<Policy> addedPolicies, List<QueueId> endangered) {
  public record Row(
      String vhost, String name, long messages, Verdict.State verdict, List<Finding> reasons) {}

  public static PlanReport of(MigrationPlan plan) {
    return new PlanReport(
        plan.summary(),
        plan.verdicts().stream()
            .map(
                verdict ->
                    new Row(
                        verdict.queue().vhost(),
                        verdict.queue().name(),
                        verdict.messages(),
                        verdict.state(),
                        verdict.reasons()))
            .toList(),
        plan.twins(),
        plan.endangered());
  }

  /** Many queues share a reason, so each is spelled out once, below the table. */
  public List<String> lines() {
    var notes = new LinkedHashMap<String, Integer>();
    var table = new Table("VHOST", "QUEUE", "MESSAGES", "VERDICT", "WHY");
    for (var row : queues) {
      var why = new ArrayList<String>();
      for (var reason : row.reasons()) {
        notes.putIfAbsent(reason.describe(), notes.size() + 1);
        why.add(reason.kind() + " [" + notes.get(reason.describe()) + "]");
      }
      table.add(row.vhost(), row.name(), row.messages(), row.verdict(), String.join(", ", why));
    }
    var lines = new ArrayList<>(table.lines());
    lines.add("");
    notes.forEach((text, number) -> lines.add("[" + number + "] " + text));
    addedPolicies.forEach(
        policy ->
            lines.add(
                "Adds "
                    + policy.id()
                    + " for quorum queues that match \""
                    + policy.pattern()
                    + "\", later ones too: "
                    + policy.definition()));
    endangered.forEach(queue -> lines.add("May end with its clients' connections: " + queue));
    lines.add(summary);
    return lines;
  }
}
