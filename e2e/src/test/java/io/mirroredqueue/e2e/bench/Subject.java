package io.mirroredqueue.e2e.bench;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.adoption.Baseline;
import io.mirroredqueue.e2e.broker.Login;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.kube.Addresses;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Amqp;
import java.time.Instant;
import java.util.List;

/** One way of running three RabbitMQ nodes, in a namespace of its own. */
public interface Subject {
  Namespace namespace();

  /** The name of the StatefulSet and of the client Service. */
  String name();

  /** Applies the manifests, and returns at once. */
  void create();

  Login login();

  /** Puts every queue under exactly 2 with automatic sync, and these further keys. */
  void mirror(String definition);

  /** Asks for a rolling restart, and returns at once. */
  void roll();

  static Subject named(String name, Cluster cluster) {
    return switch (name) {
      case "operator" -> new Ours(cluster);
      case "baseline" -> new Usual(cluster.namespace(), false);
      case "tuned" -> new Usual(cluster.namespace(), true);
      default ->
          throw new IllegalArgumentException(
              "--subjects takes operator, baseline and tuned, not " + name);
    };
  }

  default Addresses addresses() {
    return new Addresses(new Pods(namespace(), name()));
  }

  default Amqp amqp() {
    return new Amqp(() -> addresses().ofService(Amqp.PORT), login(), "/");
  }

  default Management api(String pod) {
    return new Management(addresses().ofPod(pod, Management.PORT), login());
  }

  default List<String> podNames() {
    return List.of(name() + "-0", name() + "-1", name() + "-2");
  }

  default List<Pod> pods() {
    return Kube.CLIENT.pods().inNamespace(namespace().name()).list().getItems();
  }

  /** The operator, with every default. */
  record Ours(Cluster cluster) implements Subject {
    @Override
    public Namespace namespace() {
      return cluster.namespace();
    }

    @Override
    public String name() {
      return Cluster.NAME;
    }

    @Override
    public void create() {
      cluster.create("");
    }

    @Override
    public Login login() {
      return cluster.login();
    }

    @Override
    public void mirror(String definition) {
      cluster
          .policy(
              "two",
              Json.fields(
                  "pattern: '.*', mode: exactly, count: 2, definition: {" + definition + "}"))
          .awaitReady(Wait.RECOVERY);
    }

    @Override
    public void roll() {
      cluster.resource().edit("pod: {annotations: {rolled: '" + Instant.now() + "'}}");
    }
  }

  /** The baseline, {@code tuned} by taking out its start delay. */
  record Usual(Namespace namespace, boolean tuned) implements Subject {
    @Override
    public String name() {
      return Baseline.NAME;
    }

    @Override
    public void create() {
      new Baseline(namespace).apply(tuned);
    }

    @Override
    public Login login() {
      return new Login("lab", "lab-only");
    }

    @Override
    public void mirror(String definition) {
      api(podNames().get(0))
          .put(
              Management.path("policies", "/", "two"),
              "pattern: '.*', definition: {ha-mode: exactly, ha-params: 2, ha-sync-mode: automatic, "
                  + definition
                  + "}");
    }

    @Override
    public void roll() {
      namespace.kubectl("rollout", "restart", "statefulset/" + name());
    }
  }
}
