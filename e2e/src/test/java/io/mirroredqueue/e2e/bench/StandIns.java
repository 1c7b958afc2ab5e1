package io.mirroredqueue.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plays the agent and the management API of many one-node clusters, from this machine. Their pods
 * are never scheduled; their status names this machine's address on the lab.
 */
public final class StandIns implements AutoCloseable {
  private static final String ADDRESS = "10.77.255.1";
  private static final int QUEUES = 100;

  private static final class Node {
    private final String pod;
    private final Map<String, JsonNode> policies = new ConcurrentHashMap<>();
    private final Map<String, String> notes = new ConcurrentHashMap<>();
    private volatile String phase = "BLANK";
    private volatile boolean frozen;

    Node(String pod) {
      this.pod = pod;
    }

    Object answer(String method, String path, JsonNode body) {
      if (frozen) {
        Wait.sleep(Duration.ofSeconds(40));
      }
      if (path.equals("/v1/status")) {
        return Json.fields(
            "node: %1$s, phase: %2$s, since: 1, detail: '', version: 3.13.7, members: [%1$s], sees: [%1$s], waitingFor: []"
                .formatted(pod, phase));
      } else if (path.equals("/v1/snapshot")) {
        return snapshot();
      } else if (path.equals("/v1/commands")) {
        phase = "RUNNING";
      } else if (path.startsWith("/api/policies/") && method.equals("PUT")) {
        policies.put(path, body);
      } else if (path.startsWith("/api/global-parameters/") && method.equals("PUT")) {
        notes.put(path, body.path("value").asText());
      }
      return notes.containsKey(path) ? Map.of("value", notes.get(path)) : Map.of();
    }

    private JsonNode snapshot() {
      ObjectNode snapshot =
          Json.fields(
              "observer: %1$s, members: [%1$s], vhosts: [/], nodes: [{name: %1$s, running: true, members: [%1$s], sees: [%1$s], stopping: 'NO', jobs: [], deep: []}]"
                  .formatted(pod));
      snapshot.putArray("policies").addAll(policies.values());
      snapshot
          .putArray("owned")
          .addAll(
              notes.entrySet().stream()
                  .filter(note -> note.getKey().contains("/policy/"))
                  .map(note -> Json.parse(note.getValue()))
                  .toList());
      ObjectNode queue =
          Json.fields(
              "type: CLASSIC, durable: true, leader: %s, mirrors: [], synced: [], matches: []"
                  .formatted(pod));
      snapshot
          .putArray("queues")
          .addAll(
              IntStream.range(0, QUEUES)
                  .<JsonNode>mapToObj(
                      i ->
                          queue
                              .deepCopy()
                              .set("id", Json.of(Map.of("vhost", "/", "name", "q" + i))))
                  .toList());
      return snapshot;
    }
  }

  private final Map<String, Node> byCredential = new ConcurrentHashMap<>();
  private final Map<String, Node> byCluster = new ConcurrentHashMap<>();
  private final List<HttpServer> servers = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public StandIns() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    for (int port : List.of(15680, Management.PORT)) {
      var server = HttpServer.create(new InetSocketAddress(ADDRESS, port), 200);
      server.setExecutor(threads);
      server.createContext("/", this::serve);
      server.start();
      servers.add(server);
    }
  }

  public void adopt(Namespace namespace, String cluster) {
    var node = new Node(cluster + "-0");
    Map<String, String> secret = namespace.secret(cluster + "-internal");
    Map<String, String> user = namespace.secret(cluster + "-default-user");
    byCluster.put(cluster, node);
    byCredential.put("Bearer " + secret.get("agent-token"), node);
    Stream.of(
            "mirroredqueue-operator:" + secret.get("operator-password"),
            user.get("username") + ":" + user.get("password"))
        .forEach(
            login ->
                byCredential.put(
                    "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)), node));
    Kube.CLIENT
        .pods()
        .inNamespace(namespace.name())
        .withName(node.pod)
        .subresource("status")
        .patch(
            PatchContext.of(PatchType.STRATEGIC_MERGE),
            Json.fields(
                    "status: {phase: Running, podIP: %1$s, podIPs: [{ip: %1$s}], conditions: [{type: Ready, status: 'True'}]}"
                        .formatted(ADDRESS))
                .toString());
  }

  public void freeze(String cluster) {
    byCluster.get(cluster).frozen = true;
  }

  public boolean hasPriority(String cluster, int priority) {
    return byCluster.get(cluster).policies.values().stream()
        .anyMatch(policy -> policy.path("priority").asInt() == priority);
  }

  @Override
  public void close() {
    servers.forEach(server -> server.stop(0));
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Node node =
          byCredential.get(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
      JsonNode body = Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      byte[] reply =
          Json.of(
                  node == null
                      ? Map.of()
                      : node.answer(
                          exchange.getRequestMethod(), exchange.getRequestURI().getPath(), body))
              .toString()
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(node == null ? 401 : 200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }
}
