package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.migration.Estate;
import io.mirroredqueue.e2e.migration.Tripwire;
import io.mirroredqueue.e2e.run.Options;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("migrations")
@Order(8)
class MigrationFaultsIT {
  /** The option {@code --step} picks one function. */
  @Test
  @Tag("migration-kills")
  @Tag(Selection.LONG)
  void aBrokerKilledAtAnyStepLosesNothing(Bench bench) {
    Cluster cluster = bench.cluster();
    for (Tripwire step : Tripwire.STEPS) {
      if (Options.get("step").filter(name -> !step.toString().contains(name)).isPresent()) {
        continue;
      }
      Vhost vhost = new Vhost(cluster, step.function());
      vhost.create();
      bench.afterwards(vhost::stopTraffic);
      var estate = new Estate(vhost, Options.number("queues", 100), 50);
      cluster.resource().awaitReady(Wait.RECOVERY);
      // The node that runs the pause, and leads a third of the queues.
      String victim = "orders-0";
      step.arm(cluster.pods(), victim);
      Resource migration = estate.migrate();
      Wait.until(
          victim + " died at " + step,
          Wait.RECOVERY,
          () ->
              assertThat(
                      cluster
                          .pods()
                          .get(victim)
                          .getStatus()
                          .getContainerStatuses()
                          .get(0)
                          .getRestartCount())
                  .isPositive());
      cluster.pods().delete(victim); // Resets the kubelet's back-off.
      Steps.log(migration.awaitReason("Completed", Wait.ROLLOUT).at("pauses").toString());
      cluster.awaitWhole();
      estate.assertMigrated();
      estate.verify();
      migration.delete();
      vhost.delete();
    }
  }

  @Test
  @Tag("migration-interrupted")
  @Tag(Selection.LONG)
  void aPauseEndsWithoutTheOperatorOrTheResourceAndRollsWaitForIt(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    // More queues than one pause takes.
    var estate = new Estate(vhost, 210, 20);
    Map<String, String> pods = cluster.pods().uids();
    Resource migration = estate.migrate();
    awaitPause(migration);
    cluster.changeConfig();
    cluster.resource().awaitReason("Migrating", Wait.REACTION);
    bench.stopOperator();
    estate.traffic().awaitFlowing();
    assertThat(vhost.types()).containsValues("quorum", "classic");

    Operator.start();
    migration.awaitReason("Completed", Wait.RECOVERY);
    assertThat(cluster.pods().uids().get("orders-0"))
        .as("the last pod of the roll")
        .isEqualTo(pods.get("orders-0"));
    cluster.pods().awaitGone(pods.values(), Wait.ROLLOUT);
    cluster.awaitWhole();
    estate.assertMigrated();
    estate.verify();
  }

  @Test
  @Tag("migration-deleted")
  @Tag(Selection.LONG)
  void deletingTheResourceMidwayLeavesEveryQueueUsable(Bench bench) {
    Vhost vhost = bench.vhost();
    var estate = new Estate(vhost, 210, 20);
    Resource migration = estate.migrate();
    awaitPause(migration);
    migration.delete();
    estate.verify();
    Wait.until(
        "the run's notes are gone",
        Wait.REACTION,
        () ->
            assertThat(vhost.cluster().api().get("global-parameters").findValuesAsText("name"))
                .noneMatch(name -> name.matches(".*/(migration|planned|swap)/.*|.*/hold")));
    assertThat(vhost.types()).hasSize(210).containsValues("quorum", "classic");
  }

  private static void awaitPause(Resource migration) {
    migration.await(
        "shuts clients out",
        Wait.RECOVERY,
        status -> assertThat(status.message()).contains("shut out"));
  }
}
