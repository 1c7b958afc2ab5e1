package io.mirroredqueue.e2e.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.util.List;

/** The installed operator. */
public final class Operator {
  public static final Namespace NAMESPACE = new Namespace("mirrored-queue-system");
  private static final String NAME = "mirrored-queue-operator";
  public static final String DEPLOYMENT = "deployment/" + NAME;
  public static final String USER = "system:serviceaccount:" + NAMESPACE.name() + ":" + NAME;

  private Operator() {}

  public static void stop() {
    NAMESPACE.kubectl("scale", DEPLOYMENT, "--replicas=0");
    Wait.until(
        "the operator has stopped",
        Wait.RECOVERY,
        () -> assertThat(pods().size()).as("its pods").isZero());
  }

  public static void start() {
    NAMESPACE.kubectl("scale", DEPLOYMENT, "--replicas=1");
    Wait.until(
        "the operator runs",
        Wait.RECOVERY,
        () -> assertThat(pods().stream().anyMatch(Pods::serves)).as("a ready pod").isTrue());
  }

  public static void kill() {
    pods()
        .forEach(
            pod ->
                NAMESPACE.kubectl(
                    "delete",
                    "pod",
                    Pods.name(pod),
                    "--force",
                    "--grace-period=0",
                    "--ignore-not-found"));
    Steps.log("killed the operator");
  }

  public static boolean runsOn(String host) {
    return pods().stream().anyMatch(pod -> host.equals(Pods.host(pod)));
  }

  /** Returns its pods, however it was installed, and also once its Deployment is gone. */
  public static List<Pod> pods() {
    return Kube.CLIENT
        .pods()
        .inNamespace(NAMESPACE.name())
        .withLabel("app.kubernetes.io/name", NAME)
        .list()
        .getItems();
  }
}
