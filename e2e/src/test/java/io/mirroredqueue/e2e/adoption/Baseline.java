package io.mirroredqueue.e2e.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Login;
import io.mirroredqueue.e2e.broker.Rabbitmqctl;
import io.mirroredqueue.e2e.kube.Addresses;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Amqp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;

/** The cluster in e2e/baseline: RabbitMQ as a team runs it without this operator. */
public record Baseline(Namespace namespace) {
  public static final String NAME = "baseline";
  private static final String DELAY = "; sleep 30";
  static final String LABEL = "app.kubernetes.io/instance";

  /** Returns at once. Tuned, its pods start without their delay. */
  public void apply(boolean tuned) {
    Kube.kubectl(
        "label",
        "--overwrite",
        "namespace",
        namespace.name(),
        "pod-security.kubernetes.io/enforce=baseline");
    try {
      String manifest = Files.readString(Checkout.file("e2e/baseline/statefulset.yaml"));
      assertThat(manifest).contains(DELAY);
      namespace
          .attemptWithInput(tuned ? manifest.replace(DELAY, "") : manifest, "apply", "-f", "-")
          .succeeded();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void start() {
    apply(false);
    Wait.until(
        "the baseline runs",
        Wait.ROLLOUT,
        () ->
            assertThat(namespace.get("statefulset/" + NAME).at("/status/readyReplicas").asInt())
                .isEqualTo(3));
  }

  /** Its pods would wait up to a week for mirrors that are stopping too. */
  public void retire() {
    namespace.kubectl("delete", "statefulset", NAME, "--cascade=orphan", "--ignore-not-found");
    namespace.kubectl("delete", "pods", "-l", LABEL + "=" + NAME, "--grace-period=1");
    Steps.log("the baseline is gone");
  }

  public Rabbitmqctl ctl() {
    return new Rabbitmqctl(pods(), NAME + "-0");
  }

  /** Connects to whatever the Service of the baseline's name leads to at that moment. */
  public Amqp amqp(Login login, String vhost) {
    var addresses = new Addresses(pods());
    return new Amqp(() -> addresses.ofService(Amqp.PORT), login, vhost);
  }

  private Pods pods() {
    return new Pods(namespace, NAME);
  }
}
