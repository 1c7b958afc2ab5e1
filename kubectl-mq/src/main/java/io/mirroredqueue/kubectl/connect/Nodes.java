package io.mirroredqueue.kubectl.connect;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.LocalPortForward;
import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.protocol.AgentClient;
import io.mirroredqueue.broker.protocol.Endpoint;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.crds.Conventions;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's agents and management APIs, reached through port-forwards that open on first use. */
public final class Nodes implements AutoCloseable {
  private record Port(String pod, int number) {}

  private final KubernetesClient client;
  private final ClusterResource cluster;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<Port, LocalPortForward> forwards = new HashMap<>();
  private @Nullable UnaryOperator<String> credentials;
  private AgentClient.@Nullable Tagged latest;

  Nodes(KubernetesClient client, ClusterResource cluster) {
    this.client = client;
    this.cluster = cluster;
  }

  /** The nodes of another cluster in the same namespace. */
  public Nodes of(String other) {
    return new Nodes(client, new ClusterResource(client, other));
  }

  public AgentClient agent(String pod) {
    return new AgentClient(forward(pod, NodeConfig.AGENT_PORT), credential(NodeConfig.TOKEN));
  }

  public ManagementClient management(String pod) {
    return new ManagementClient(
        Endpoint.plain(forward(pod, Conventions.MANAGEMENT_PORT)),
        NodeConfig.OPERATOR_USER,
        credential(NodeConfig.OPERATOR_PASSWORD));
  }

  public Map<String, NodeStatus> statuses() {
    var agents = new HashMap<String, AgentClient>();
    cluster.pods().stream()
        .filter(ClusterResource.NodePod::running)
        .forEach(pod -> agents.put(pod.name(), agent(pod.name())));
    if (agents.isEmpty()) {
      cluster.read(); // A mistyped name has its own message.
      throw new Failure("no pod of " + cluster.name() + " is running");
    }
    var statuses = AgentClient.statuses(agents, threads);
    if (statuses.isEmpty()) {
      throw new Failure(
          "no node of " + cluster.name() + " answers through a port-forward" + forwardingTrouble());
    }
    return statuses;
  }

  public List<String> bestConnected() {
    var running = NodeStatus.bestConnected(statuses().values());
    if (running.isEmpty()) {
      throw new Failure("RabbitMQ is not running on any node of " + cluster.name());
    }
    return running;
  }

  public Snapshot snapshot() {
    var trouble = "";
    for (var node : bestConnected()) {
      try {
        latest = agent(node).snapshot(latest);
        return latest.snapshot();
      } catch (IOException e) {
        trouble = node + " did not describe the cluster: " + Failure.describe(e);
      }
    }
    throw new Failure(trouble);
  }

  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    for (var forward : forwards.values()) {
      forward.close();
    }
  }

  private String credential(String key) {
    if (credentials == null) {
      credentials = cluster.credentials();
    }
    return credentials.apply(key);
  }

  private URI forward(String pod, int port) {
    var loopback = InetAddress.getLoopbackAddress();
    var forward =
        forwards.computeIfAbsent(
            new Port(pod, port), key -> client.pods().withName(pod).portForward(port, loopback, 0));
    return Http.base(loopback.getHostAddress(), forward.getLocalPort());
  }

  private String forwardingTrouble() {
    return forwards.values().stream()
            .flatMap(
                forward ->
                    Stream.concat(
                        forward.getServerThrowables().stream(),
                        forward.getClientThrowables().stream()))
            .findFirst()
            .map(cause -> " (" + Failure.describe(cause) + ")")
            .orElse("")
        + "; it needs the rights to get and create pods/portforward";
  }
}
