package io.mirroredqueue.kubectl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.Dispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.NodeNames;
import java.net.InetAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** An API server, over TLS, with the cluster {@code orders} in namespace {@code shop}. */
final class StandInKubernetes extends Dispatcher implements AutoCloseable {
  /** The server's clock, which is far from this process's. */
  static final String NOW = "2020-02-03T04:05:06Z";

  private static final String CLUSTERS =
      "/apis/mirroredqueue.io/v1alpha1/namespaces/shop/mirroredqueueclusters";
  private static final Pattern FORWARD =
      Pattern.compile("/api/v1/namespaces/shop/pods/(.*)/portforward");

  final ObjectNode cluster =
      Json.read(
          """
          {"apiVersion": "mirroredqueue.io/v1alpha1", "kind": "MirroredQueueCluster",
           "metadata": {"name": "orders", "namespace": "shop", "generation": 1},
           "spec": {"replicas": 3, "sync": {"maxConcurrent": 2}},
           "status": {"observedGeneration": 1, "summary": "Ready",
                      "conditions": [{"type": "Ready", "status": "True"}],
                      "members": [{"name": "orders-0", "state": "Running", "zone": "west", "mayStop": true}]}}
          """,
          ObjectNode.class);
  final List<JsonNode> patches = new CopyOnWriteArrayList<>();
  volatile boolean mayForward = true;

  /** Whether a pod is replaced at each look, once a restart has been asked for. */
  volatile boolean restarts = true;

  private final StandInNodes nodes;
  private final KubernetesMockServer server;
  private int replaced;

  StandInKubernetes(StandInNodes nodes) {
    this.nodes = nodes;
    server =
        new KubernetesMockServer(new Context(), new MockWebServer(), new HashMap<>(), this, true);
    server.init(InetAddress.getLoopbackAddress(), 0);
  }

  String kubeconfig() {
    return """
        apiVersion: v1
        kind: Config
        current-context: shop
        clusters: [{name: mock, cluster: {server: "https://localhost:%s", insecure-skip-tls-verify: true}}]
        users: [{name: me, user: {token: none}}]
        contexts:
        - {name: shop, context: {cluster: mock, user: me, namespace: shop}}
        - {name: billing, context: {cluster: mock, user: me, namespace: billing}}
        """
        .formatted(server.getPort());
  }

  @Override
  public MockResponse dispatch(RecordedRequest request) {
    var path = URI.create(request.getPath()).getPath();
    var forward = FORWARD.matcher(path);
    if (forward.matches()) {
      return mayForward
          ? new MockResponse().withWebSocketUpgrade(new PortForward(nodes.port(forward.group(1))))
          : new MockResponse().setResponseCode(403);
    }
    if (request.getMethod().equals("PATCH")) {
      patches.add(Json.read(request.getUtf8Body(), JsonNode.class));
    }
    return switch (path) {
      case CLUSTERS -> ok(Map.of("items", List.of(cluster)));
      case CLUSTERS + "/orders" -> ok(cluster);
      case "/api/v1/namespaces/shop/pods" ->
          ok(Map.of("items", request.getPath().endsWith("orders") ? pods() : List.of()));
      case "/api/v1/namespaces/shop/secrets/orders-internal" ->
          ok(
              Map.of(
                  "data",
                  Map.of(
                      NodeConfig.TOKEN,
                      "token".getBytes(UTF_8),
                      NodeConfig.OPERATOR_PASSWORD,
                      "password".getBytes(UTF_8))));
      case "/version" -> ok(Map.of()).setHeader("Date", "Mon, 03 Feb 2020 04:05:06 GMT");
      default -> new MockResponse().setResponseCode(404);
    };
  }

  @Override
  public void close() {
    server.destroy();
  }

  private List<?> pods() {
    replaced += restarts && !patches.isEmpty() ? 1 : 0;
    return StandInNodes.PODS.stream()
        .map(
            pod ->
                Map.of(
                    "metadata",
                    Map.of(
                        "name",
                        pod,
                        "uid",
                        "uid-" + pod,
                        "creationTimestamp",
                        NodeNames.ordinal(pod) < replaced ? NOW : "2020-01-01T00:00:00Z"),
                    "status",
                    nodes.stranded.contains(pod)
                        ? Map.of("phase", "Pending")
                        : Map.of(
                            "phase",
                            "Running",
                            "conditions",
                            List.of(Map.of("type", "Ready", "status", "True")))))
        .toList();
  }

  private static MockResponse ok(Object body) {
    return new MockResponse().setResponseCode(200).setBody(Json.write(body));
  }
}
