package io.mirroredqueue.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Wait;
import java.util.List;

/** The operator's replicas, and which of them leads. */
public final class Replicas {
  private Replicas() {}

  public static List<String> names() {
    return Operator.pods().stream().map(Pods::name).toList();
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
          assertThat(Operator.pods().stream().map(Pods::serves))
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
