package io.mirroredqueue.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Wait;
import java.util.List;

/** The operator's pods, however it was installed, and also once its Deployment is gone. */
public final class Replicas {
  private Replicas() {}

  public static List<Pod> list() {
    return Kube.CLIENT
        .pods()
        .inNamespace(Operator.NAMESPACE.name())
        .withLabel("app.kubernetes.io/name", Installation.NAME)
        .list()
        .getItems();
  }

  public static List<String> names() {
    return list().stream().map(Pods::name).toList();
  }

  public static String leader() {
    return Kube.CLIENT
        .leases()
        .inNamespace(Operator.NAMESPACE.name())
        .withName(Installation.NAME)
        .require()
        .getSpec()
        .getHolderIdentity();
  }

  /** Waits until only current pods are left, and one of them leads. */
  public static void awaitRunning(int count) {
    Operator.NAMESPACE.kubectl(
        "rollout", "status", Operator.DEPLOYMENT, "--timeout=" + Wait.RECOVERY.toSeconds() + "s");
    Wait.until(
        "one of " + count + " operator pods leads",
        Wait.RECOVERY,
        () -> {
          assertThat(list().stream().map(Pods::serves))
              .as("whether each is ready")
              .hasSize(count)
              .containsOnly(true);
          assertThat(leader()).as("the lease's holder").isIn(names());
        });
  }

  static void awaitGone() {
    Wait.until("the operator is gone", Wait.TEARDOWN, () -> assertThat(names()).isEmpty());
  }
}
