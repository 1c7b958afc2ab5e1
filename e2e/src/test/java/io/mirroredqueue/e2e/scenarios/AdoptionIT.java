package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.adoption.Baseline;
import io.mirroredqueue.e2e.adoption.Move;
import io.mirroredqueue.e2e.broker.Login;
import io.mirroredqueue.e2e.broker.Rabbitmqctl;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import io.mirroredqueue.e2e.traffic.Amqp;
import io.mirroredqueue.e2e.traffic.Backlog;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/adopting.md. Change the two together. */
@Scenarios
@Order(17)
class AdoptionIT {
  private static final Login CLIENT = new Login("shop", "lab-only");
  private static final String VHOST = "shop";
  private static final List<String> LIVE = List.of("consumed", "piling-up");
  private static final List<String> QUEUES = List.of("consumed", "piling-up", "backlog");

  @Test
  @Tag("adopt")
  @Tag(Selection.LONG)
  void clientsMoveOverAndBackAndOverAgainAndLoseNothing(Bench bench, @TempDir Path folder)
      throws IOException {
    Lab.required("for clients that follow a Service");
    Cluster cluster = bench.ownCluster();
    Namespace namespace = cluster.namespace();
    var baseline = new Baseline(namespace);
    bench.afterwards(baseline::retire);
    baseline.start();
    Amqp clients = furnish(baseline);
    var backlog = new Backlog(clients);
    backlog.fill(List.of("backlog"), 2000);
    var traffic = new Traffic(clients, LIVE);
    bench.afterwards(traffic::stop);
    traffic.awaitFlowing();

    Path export =
        Files.writeString(
            folder.resolve("definitions.json"), baseline.ctl().run("export_definitions", "-"));
    createFrom(export, cluster);
    importPolicies(export, cluster);
    var move = new Move(baseline, cluster, clients, QUEUES);
    move.prepare();
    for (Runnable step : List.<Runnable>of(move::forward, move::back, move::forward)) {
      step.run();
      traffic.awaitFlowing();
      backlog.verify();
    }

    baseline.retire();
    namespace.kubectl("delete", "service", Baseline.NAME, Baseline.NAME + "-old");
    cluster.resource().edit("service: {name: " + Baseline.NAME + "}");
    cluster.resource().awaitReady(Wait.RECOVERY);

    Wait.until(
        "the cluster's own Service takes connections",
        Wait.REACTION,
        () -> clients.with(channel -> {}));
    traffic.finish();
    backlog.verify();
    awaitMirrored(cluster);
  }

  private static Amqp furnish(Baseline baseline) {
    Rabbitmqctl ctl = baseline.ctl();
    ctl.run("add_vhost", VHOST);
    ctl.run("add_user", CLIENT.username(), CLIENT.password());
    ctl.run("set_permissions", "-p", VHOST, CLIENT.username(), ".*", ".*", ".*");
    ctl.run(
        "set_policy",
        "-p",
        VHOST,
        "HA-Two",
        ".*",
        Json.fields("ha-mode: exactly, ha-params: 2, ha-sync-mode: automatic").toString());
    Amqp clients = baseline.amqp(CLIENT, VHOST);
    clients.with(
        channel -> {
          for (String queue : QUEUES) {
            channel.queueDeclare(queue, true, false, false, Map.of());
          }
        });
    return clients;
  }

  private static void createFrom(Path export, Cluster cluster) {
    cluster
        .namespace()
        .kubectl("create", "secret", "generic", "orders-definitions", "--from-file=" + export);
    cluster
        .create(
            """
            plugins: [rabbitmq_shovel, rabbitmq_shovel_management],
            definitions: [{secretKeyRef: {name: orders-definitions, key: definitions.json}}]""")
        .awaitWhole();
  }

  private static void importPolicies(Path export, Cluster cluster) {
    Namespace namespace = cluster.namespace();
    String policies = Kube.kubectl("mq", "import", export.toString(), "--cluster", Cluster.NAME);
    namespace.attemptWithInput(policies, "apply", "-f", "-").succeeded();
    namespace.kubectl("wait", "--for=condition=Ready", "hap", "--all", "--timeout=60s");
    awaitMirrored(cluster);
  }

  private static void awaitMirrored(Cluster cluster) {
    Wanted wanted = Wanted.synced(2).under("HA-Two");
    Wait.until(
        "every queue has " + wanted.description(),
        Wait.REACTION,
        () ->
            assertThat(cluster.ctl().queues(VHOST))
                .hasSameSizeAs(QUEUES)
                .allMatch(queue -> wanted.metBy(queue, cluster.podNames())));
  }
}
