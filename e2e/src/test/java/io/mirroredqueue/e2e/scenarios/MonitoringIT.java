package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.kube.SchedulingBlock;
import io.mirroredqueue.e2e.monitoring.Dashboard;
import io.mirroredqueue.e2e.monitoring.Prometheus;
import io.mirroredqueue.e2e.monitoring.ScrapeJobs;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Scenarios
@Order(7)
class MonitoringIT {
  @Test
  @Tag("monitoring")
  @Tag(Selection.LONG)
  void aFaultShowsInTheSeriesTheAlertsAndTheDashboard(Bench bench, @TempDir Path folder)
      throws IOException {
    Lab.required("for pod addresses that Prometheus can reach");
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Pods pods = cluster.pods();
    var prometheus = new Prometheus(folder, ScrapeJobs.of(pods));
    bench.afterwards(prometheus::stop);
    String ours = "namespace='%s', cluster='orders'".formatted(cluster.namespace().name());
    String shortQueues = "mirroredqueue_cluster_queues{" + ours + ", state='short'}";
    String blocked = "mirroredqueue_cluster_restart_blocked{" + ours + ", pod='orders-1'}";

    // Filled before they are mirrored, so that the operator has syncs to count.
    vhost.declare("paced", 4).fill(50).want(Wanted.everywhere());
    vhost.policy("paced", "pattern: '^paced', mode: all, syncMode: paced").awaitReady();
    vhost.awaitCopies();
    Traffic traffic = vhost.startTraffic(vhost.declare("paced.live", 1).want(Wanted.everywhere()));
    await(prometheus, "count(up == 1)", 4.0);
    await(
        prometheus,
        "mirroredqueue_policy_queues{" + ours + ", policy='paced', state='synchronised'}",
        5.0);
    await(prometheus, "mirroredqueue_repairs_total{" + ours + ", action='Sync'} >= bool 1", 1.0);
    awaitAlerts(prometheus);

    SchedulingBlock block = bench.keepPending("orders-0");
    String first = pods.uids().get("orders-0");
    pods.delete("orders-0");
    pods.awaitGone(List.of(first), Wait.TEARDOWN);
    // The second of three nodes holds its stop, for the sake of the majority.
    pods.delete("orders-1");

    await(prometheus, shortQueues, 5.0);
    await(prometheus, blocked, 1.0);
    awaitAlerts(
        prometheus,
        "MirroredQueueClusterNotReady",
        "MirroredQueueNodesMissing",
        "MirroredQueuesShort",
        "MirroredQueueRestartBlocked");

    block.lift();
    vhost.awaitWhole();
    await(prometheus, shortQueues, 0.0);
    await(prometheus, blocked);
    awaitAlerts(prometheus);
    traffic.finish();
    var dashboard = new Dashboard(cluster.namespace().name(), Cluster.NAME);
    dashboard.assertMenusOfferTheCluster(prometheus);
    dashboard.assertEveryQueryHasData(prometheus);
  }

  private static void await(Prometheus prometheus, String query, Double... values) {
    Wait.until(
        query + " gives " + List.of(values),
        Wait.REACTION,
        () -> assertThat(prometheus.now(query)).containsExactly(values));
  }

  private static void awaitAlerts(Prometheus prometheus, String... alerts) {
    Wait.until(
        "the active alerts are " + List.of(alerts),
        Wait.REACTION,
        () -> assertThat(Set.copyOf(prometheus.activeAlerts())).isEqualTo(Set.of(alerts)));
  }
}
