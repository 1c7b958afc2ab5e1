package io.mirroredqueue.e2e.scenarios;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.kube.SchedulingBlock;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("membership")
@Order(9)
class MembershipIT {
  @Test
  @Tag("volume-loss")
  void theFirstPodRejoinsWithAnEmptyVolume(Bench bench) {
    Vhost vhost = bench.vhost();
    Pods pods = vhost.cluster().pods();
    vhost.declareQuorum("quorum").fill(50);
    Workload workload = Workload.start(vhost);
    String volume = pods.volume("orders-0");

    var clock = new Stopwatch();
    pods.loseVolume("orders-0");

    vhost.awaitWhole();
    Steps.figure("time until whole after losing a volume", clock);
    assertThat(pods.volume("orders-0")).isNotEqualTo(volume);
    workload.verify();
  }

  @Test
  @Tag("only-copy")
  @Tag(Selection.LONG)
  void aQueueLostWithItsVolumeNeedsConsent(Bench bench) {
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    String lonely = vhost.declareOn("orders-1", "lonely", 1).fill(10).first();
    String bindings = Management.path("bindings", vhost.name(), "e", "amq.direct", "q", lonely);
    cluster.api().post(bindings, "routing_key: invoices");
    Workload workload = Workload.start(vhost);
    cluster
        .resource()
        .await(
            "has seen the queue",
            Wait.REACTION,
            status -> assertThat(status.count("unmirrored")).isEqualTo(1));

    cluster.pods().loseVolume("orders-1");

    Status stalled = cluster.resource().awaitStalled("VolumeLost", Wait.RECOVERY);
    assertThat(stalled.at("incident/kind").asText()).isEqualTo("VolumeLost");
    assertThat(stalled.at("incident/queues")).singleElement().asString().contains(lonely);
    cluster.resource().annotate("approve", "an-earlier-incident");
    Wait.throughout(
        "another incident's consent does nothing",
        Wait.ONE_POLL,
        () -> {
          cluster.resource().status().assertStalled("VolumeLost");
          assertThat(cluster.pods().serving()).doesNotContain("orders-1");
        });

    cluster.approve(stalled);

    vhost.awaitWhole();
    assertThat(cluster.api().get(bindings).findValuesAsText("routing_key"))
        .as("the bindings of " + lonely)
        .containsExactly("invoices");
    cluster.amqp(vhost.name()).with(channel -> assertThat(channel.messageCount(lonely)).isZero());
    workload.account(lonely::equals);
  }

  @Test
  @Tag("cold-volume-loss")
  @Tag(Selection.LONG)
  void aVolumeLostWhileTheClusterIsDownCostsNoMessage(Bench bench) {
    Lab.required("to cut the power");
    Vhost vhost = bench.vhost();
    Workload workload = Workload.start(vhost);
    String volume = vhost.cluster().pods().volume("orders-0");
    List<String> hosts = Kube.hosts();

    Lab.powerOff(hosts);
    Lab.wipe(volume);
    Lab.restore(hosts);

    vhost.cluster().awaitMembers(Wait.ROLLOUT);
    workload.verify();
  }

  @Test
  @Tag("dropped-heir")
  @Tag(Selection.LONG)
  void aMirrorThatWasDroppedJustBeforeTheOutageInheritsNothing(Bench bench) throws IOException {
    Lab.required("to cut the power");
    Cluster cluster = bench.ownCluster().create("rebalance: {enabled: false}").awaitWhole();
    Vhost vhost = bench.vhost();
    vhost.policy("all", "pattern: '.*', mode: all, syncMode: manual").awaitReady();
    Queues dropped = vhost.declareOn("orders-0", "dropped", 1).want(Wanted.everywhere());
    Queues purged = vhost.declareOn("orders-0", "purged", 1).want(Wanted.everywhere());
    vhost.declareOn("orders-0", "empty", 1).want(Wanted.everywhere());
    vhost
        .declareOn("orders-0", "ranked", 1, Map.of("x-max-priority", 3))
        .want(Wanted.everywhere())
        .fill(10);
    vhost.awaitCopies();
    Wait.sleep(Wait.ONE_POLL);
    vhost.amqp().with(channel -> channel.queuePurge(purged.first()));
    purged.fill(10);
    dropped.fill(10);
    var ledgers = new HashMap<Path, byte[]>();
    for (String pod : List.of("orders-1", "orders-2")) {
      Path ledger = Lab.folder(cluster.pods().volume(pod)).resolve("mirroredqueue-ledger.json");
      ledgers.put(ledger, Files.readAllBytes(ledger));
    }
    vhost.setPolicyByHand("one", "pattern: '^dropped', priority: 1, definition: {max-length: 99}");
    dropped.want(Wanted.unmirrored());
    vhost.awaitCopies();
    cluster.api().delete(Management.path("policies", vhost.name(), "one"));
    dropped.want(Wanted.unsynced(3));
    vhost.awaitCopies();
    String volume = cluster.pods().volume("orders-0");

    Lab.powerOff(Kube.hosts());
    Lab.wipe(volume);
    // As if the power had gone before the agents' next look.
    for (var ledger : ledgers.entrySet()) {
      Files.write(ledger.getKey(), ledger.getValue());
    }
    Lab.restoreAll();

    Status stalled = cluster.resource().awaitStalled("VolumeLost", Wait.RECOVERY);
    assertThat(stalled.at("incident/queues")).singleElement().asString().contains(dropped.first());
    cluster.approve(stalled);
    cluster.awaitMembers(Wait.RECOVERY);
    vhost.backlog().writeOff(dropped.first()::equals);
    vhost.backlog().verify();
  }

  @Test
  @Tag("absent-node")
  @Tag(Selection.LONG)
  void aColdStartWaitsForAnAbsentNodeAndNamesIt(Bench bench) {
    Lab.required("to cut the power");
    Workload workload = Workload.start(bench.vhost());
    SchedulingBlock block = coldStartWithout("orders-2", bench);
    Wait.throughout(
        "no node boots unasked",
        ofSeconds(20),
        () -> assertThat(bench.cluster().pods().serving()).isEmpty());

    block.lift();

    workload.verify();
  }

  @Test
  @Tag("force-boot")
  @Tag(Selection.LONG)
  void forceBootHappensOnRequest(Bench bench) {
    Lab.required("to cut the power");
    Cluster cluster = bench.cluster();
    Workload workload = Workload.start(bench.vhost());
    SchedulingBlock block = coldStartWithout("orders-2", bench);
    Status offer = cluster.resource().status();

    cluster.approve(offer);

    Wait.until(
        "the others serve",
        Wait.RECOVERY,
        () ->
            assertThat(cluster.pods().serving()).containsExactlyInAnyOrder("orders-0", "orders-1"));
    block.lift();
    workload.verify();
  }

  private static SchedulingBlock coldStartWithout(String absent, Bench bench) {
    SchedulingBlock block = bench.keepPending(absent);
    List<String> hosts = Kube.hosts();
    Lab.powerOff(hosts);
    bench.cluster().pods().forceDelete(absent);
    Lab.restore(hosts);
    bench
        .cluster()
        .resource()
        .await(
            "names " + absent + " and offers a force boot",
            Wait.RECOVERY,
            status -> {
              assertThat(status.reason()).isEqualTo("WaitingForNodes");
              assertThat(status.message()).contains(absent);
              assertThat(status.at("incident/kind").asText()).isEqualTo("ForceBoot");
            });
    return block;
  }
}
