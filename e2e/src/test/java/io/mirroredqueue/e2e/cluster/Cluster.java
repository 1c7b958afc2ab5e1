package io.mirroredqueue.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.broker.Login;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.broker.Rabbitmqctl;
import io.mirroredqueue.e2e.kube.Addresses;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Amqp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The MirroredQueueCluster {@code orders} of one namespace, whether or not it exists yet. */
public final class Cluster {
  public static final String NAME = "orders";

  private final Namespace namespace;
  private final Addresses addresses;
  private Login login;

  public Cluster(Namespace namespace) {
    this.namespace = namespace;
    addresses = new Addresses(pods());
  }

  public Namespace namespace() {
    return namespace;
  }

  public Resource resource() {
    return Resource.cluster(namespace, NAME);
  }

  public Pods pods() {
    return new Pods(namespace, NAME);
  }

  public Cluster create(String spec) {
    resource().apply(Json.fields(spec));
    Steps.log("applied " + resource() + " {" + spec + "}");
    return this;
  }

  public void scale(int replicas) {
    namespace.kubectl("scale", resource().toString(), "--replicas=" + replicas);
    Steps.log("scaled to " + replicas);
  }

  /** Returns the pods that the spec asks for. */
  public List<String> podNames() {
    return IntStream.range(0, resource().get().at("/spec/replicas").asInt(3))
        .mapToObj(ordinal -> NAME + "-" + ordinal)
        .toList();
  }

  public List<String> podNamesExcept(String pod) {
    return podNames().stream().filter(name -> !name.equals(pod)).toList();
  }

  /** Applies an HaPolicy for this cluster. */
  public Resource policy(String name, ObjectNode spec) {
    return Resource.policy(namespace, name)
        .apply(spec.set("clusterRef", Json.fields("name: " + NAME)));
  }

  /** Sets a broker setting to a value that it has not had before, and returns the value. */
  public int changeConfig() {
    int timeout = 3_600_000 + resource().get().at("/metadata/generation").asInt();
    resource().edit("config: {consumer_timeout: " + timeout + "}");
    return timeout;
  }

  /** Gives consent to the incident that a status shows. */
  public void approve(Status status) {
    assertThat(status.at("incident/id").asText()).as("the incident's id").isNotEmpty();
    resource().annotate("approve", status.at("incident/id").asText());
  }

  public Cluster awaitWhole() {
    awaitMembers(Wait.RECOVERY);
    resource().awaitReady(Wait.RECOVERY);
    return this;
  }

  public void awaitMembers(Duration limit) {
    Wait.until("all nodes run as one cluster", limit, this::assertMembers);
  }

  /** Asks every node, since one that lost its volume can be listed by peers it does not know. */
  public void assertMembers() {
    List<String> wanted = podNames();
    assertThat(pods().serving())
        .as("ready pods, while status says \"%s\"", resource().status().message())
        .containsExactlyInAnyOrderElementsOf(wanted);
    assertThat(pods().list().stream().map(Pods::name)).as("pods").hasSameSizeAs(wanted);
    var allRunning = wanted.stream().collect(Collectors.toMap(pod -> pod, pod -> true));
    wanted.forEach(
        pod ->
            assertThat(api(pod).members())
                .as("running members according to " + pod)
                .isEqualTo(allRunning));
  }

  public Management api() {
    return api(pods().witness());
  }

  public Management api(String pod) {
    return new Management(addresses.ofPod(pod, Management.PORT), login());
  }

  public Rabbitmqctl ctl() {
    return new Rabbitmqctl(pods(), pods().witness());
  }

  /** Connects through the client Service. */
  public Amqp amqp(String vhost) {
    return new Amqp(() -> addresses.ofService(Amqp.PORT), login(), vhost);
  }

  public Amqp amqp(String vhost, String pod) {
    return new Amqp(() -> addresses.ofPod(pod, Amqp.PORT), login(), vhost);
  }

  /** Is read once, so every later connection also proves that the password has not changed. */
  public synchronized Login login() {
    if (login == null) {
      Map<String, String> secret = defaultUser();
      login = new Login(secret.get("username"), secret.get("password"));
    }
    return login;
  }

  public Map<String, String> defaultUser() {
    return namespace.secret(NAME + "-default-user");
  }

  public void assertAccepts(Login other, String vhost) {
    new Amqp(() -> addresses.ofService(Amqp.PORT), other, vhost)
        .with(channel -> channel.queueDeclare());
  }
}
