package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.bench.Jvm;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Turnover;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.install.Installation;
import io.mirroredqueue.e2e.install.Overlay;
import io.mirroredqueue.e2e.install.Replicas;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Scenarios
@Tag("install")
@Order(8)
class InstallIT {
  @Test
  @Tag("install-helm")
  @Tag(Selection.LONG)
  void brokersServeOnThroughAnUninstallAReinstallAndAnUpgrade(Bench bench, @TempDir Path folder)
      throws IOException {
    Vhost vhost = bench.vhost();
    Pods brokers = vhost.cluster().pods();
    Workload workload = Workload.start(vhost);
    var before = brokers.uids();
    Path archive = Installation.packageInto(folder);
    var installation = Installation.borrow(bench);

    installation.uninstall();
    workload.traffic().awaitFlowing();

    installation.install(archive, "replicas: 2");
    vhost.policy("reinstalled", "pattern: reinstalled, mode: all").awaitReady();
    List<String> replicas = Replicas.names();

    installation.install(archive, "replicas: 2, podAnnotations: {example.com/release: next}");
    assertThat(Replicas.names()).as("the operator's pods").doesNotContainAnyElementsOf(replicas);
    vhost.policy("upgraded", "pattern: upgraded, mode: all").awaitReady();

    brokers.assertUntouchedSince(before);
    workload.verify();
  }

  @Test
  @Tag("install-namespaced")
  @Tag(Selection.LONG)
  void rolesInTheWatchedNamespaceAreEnough(Bench bench) {
    Cluster cluster = bench.ownCluster();
    String watched = cluster.namespace().name();

    Installation.borrow(bench).install(Installation.CHART, "watchNamespaces: [" + watched + "]");

    assertThat(mayListSecrets(cluster.namespace())).isTrue();
    assertThat(mayListSecrets(new Namespace("default"))).as("in another namespace").isFalse();
    createAndUse(bench);
    var turnover = new Turnover(cluster);
    cluster.changeConfig();
    turnover.awaitAllReplaced();
    cluster.awaitWhole();
  }

  /** Both images' default tags are on no node, so only an overlay that sets both can work. */
  @Test
  @Tag("install-manifest")
  @Tag(Selection.LONG)
  void anOverlayInstallsThePlainManifestFromGit(Bench bench, @TempDir Path folder)
      throws IOException {
    bench.ownCluster();
    var installation = Installation.borrow(bench);
    Path overlay =
        Overlay.write(
            folder, installation.value("image/operatorTag"), installation.value("image/nodeTag"));
    installation.uninstall();
    String manifest = Checkout.file("deploy/operator.yaml").toString();
    bench.afterwards(() -> Kube.kubectl("delete", "--ignore-not-found", "-f", manifest));

    // Helm has left its CRDs behind, and still owns their fields.
    Kube.kubectl("apply", "--server-side", "--force-conflicts", "-k", overlay.toString());

    Replicas.awaitRunning(2);
    createAndUse(bench);
  }

  @Test
  @Tag("operator-failover")
  @Tag(Selection.LONG)
  void anotherReplicaFinishesTheRoll(Bench bench) {
    Lab.required("to freeze a process");
    Vhost vhost = bench.vhost();
    Cluster cluster = vhost.cluster();
    Installation.borrow(bench).install(Installation.CHART, "replicas: 2");
    Workload workload = Workload.start(vhost);
    var turnover = new Turnover(cluster);
    String leader = Replicas.leader();
    cluster.changeConfig();
    Wait.until(
        "the roll has begun", Wait.REACTION, () -> assertThat(turnover.replaced()).isNotEmpty());

    // Frozen first, so that it cannot release its lease, which then has to expire.
    Jvm.operator(leader).freeze();
    Operator.NAMESPACE.kubectl("delete", "pod", leader, "--force", "--grace-period=0");

    assertThat(turnover.replaced()).as("pods that the first leader took").hasSizeLessThan(3);
    turnover.awaitAllReplaced();
    var rolled = cluster.pods().uids();
    Replicas.awaitRunning(2);
    assertThat(Replicas.leader()).isNotEqualTo(leader);
    workload.verify().stall().assertBrief();
    cluster.pods().assertUntouchedSince(rolled);
  }

  private static void createAndUse(Bench bench) {
    bench.cluster().create("").awaitWhole();
    Workload.start(bench.vhost()).verify();
  }

  private static boolean mayListSecrets(Namespace namespace) {
    Command answer = namespace.attempt("auth", "can-i", "list", "secrets", "--as", Operator.USER);
    assertThat(answer.output()).as("%s", answer).containsPattern("^(yes|no)");
    return answer.exitCode() == 0;
  }
}
