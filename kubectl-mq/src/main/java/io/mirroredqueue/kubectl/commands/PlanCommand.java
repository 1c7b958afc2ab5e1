package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.broker.migration.MigrationPlan;
import io.mirroredqueue.broker.migration.Survey;
import io.mirroredqueue.broker.migration.Verdict;
import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.kubectl.connect.ClusterResource;
import io.mirroredqueue.kubectl.connect.Nodes;
import io.mirroredqueue.kubectl.report.PlanReport;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description =
        "Show what a migration to quorum queues would make of each classic queue. Changes nothing.")
final class PlanCommand extends ClusterCommand {
  @Option(
      names = "--vhost",
      paramLabel = "NAME",
      description = "Only this vhost; can be repeated. Default: all.")
  List<String> vhosts = new ArrayList<>();

  @Option(
      names = "--pattern",
      paramLabel = "PCRE",
      description = "Only queues whose names match. Default: all.")
  String pattern = "";

  @Override
  int run(ClusterResource cluster, Nodes nodes) throws IOException {
    var migration = cluster.migrationOfThisName();
    if (migration.isEmpty()) {
      return plan(
          nodes, new Survey.Scope(vhosts.isEmpty() ? List.of(Claim.EVERY_VHOST) : vhosts, pattern));
    }
    if (!vhosts.isEmpty() || !pattern.isEmpty()) {
      throw new Failure(
          name
              + " is a QueueMigration, which has its own vhosts and pattern: name its cluster instead");
    }
    var spec = migration.get().getSpec();
    try (var its = nodes.of(spec.clusterRef().name())) {
      return plan(its, new Survey.Scope(spec.vhosts(), spec.pattern()));
    }
  }

  private int plan(Nodes nodes, Survey.Scope scope) throws IOException {
    var agent = nodes.agent(nodes.bestConnected().get(0));
    var survey = agent.survey(scope);
    if (survey.invalid() != null) {
      throw new Failure("the pattern is not a regular expression: " + survey.invalid());
    }
    var snapshot = agent.snapshot(null).snapshot();
    scope.vhosts().stream()
        .filter(vhost -> !vhost.equals(Claim.EVERY_VHOST))
        .forEach(vhost -> new Choice(vhost, List.of()).among(snapshot));
    var plan = MigrationPlan.of(snapshot, survey);
    var report = PlanReport.of(plan);
    if (mq.json()) {
      mq.terminal.json(report);
    } else if (plan.verdicts().isEmpty()) {
      mq.terminal.note("No classic queue matches.");
    } else {
      report.lines().forEach(mq.terminal::line);
    }
    return plan.count(Verdict.State.Blocked) == 0 ? Exit.OK : Exit.ATTENTION;
  }
}
