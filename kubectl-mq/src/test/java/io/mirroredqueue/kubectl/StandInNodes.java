package io.mirroredqueue.kubectl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.AgentClient;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.NodeView;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The agent and the management API of every node, each on a loopback port. */
final class StandInNodes implements AutoCloseable {
  static final List<String> PODS = NodeNames.first(3, "orders");

  final List<Command.Work> work = new CopyOnWriteArrayList<>();
  volatile List<Queue> queues = List.of();
  volatile List<String> blank = List.of();
  volatile List<String> stranded = List.of();
  volatile String definitions = "{}";
  volatile boolean alarm;

  private final Map<String, HttpServer> servers = new HashMap<>();

  StandInNodes() throws IOException {
    for (var pod : PODS) {
      var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext("/", exchange -> answer(pod, exchange));
      server.start();
      servers.put(pod, server);
    }
  }

  /** Led by orders-0 and mirrored to orders-1, under manual sync. */
  static Queue mirrored(String name, boolean synced) {
    var two = new Mirroring(Mirroring.Mode.EXACTLY, 2, List.of(), false, false, false);
    var mirror = List.of("orders-1");
    return new Queue(
        new QueueId("/", name),
        Queue.Type.CLASSIC,
        true,
        false,
        false,
        "orders-0",
        mirror,
        synced ? mirror : List.of(),
        "two",
        List.of("two"),
        two,
        0);
  }

  static Queue unmirrored(String name, boolean down) {
    return new Queue(
        new QueueId("/", name),
        Queue.Type.CLASSIC,
        true,
        false,
        down,
        "orders-2",
        List.of(),
        List.of(),
        null,
        List.of(),
        null,
        0);
  }

  int port(String pod) {
    return servers.get(pod).getAddress().getPort();
  }

  NodeStatus status(String pod) {
    var phase = blank.contains(pod) ? NodeStatus.Phase.BLANK : NodeStatus.Phase.RUNNING;
    return new NodeStatus(pod, phase, 1, "", "3.13.7", PODS, running(), List.of(), 1, false);
  }

  Snapshot snapshot() {
    var views =
        running().stream()
            .map(
                pod ->
                    new NodeView(
                        pod,
                        true,
                        PODS,
                        running(),
                        false,
                        Stopping.NO,
                        false,
                        alarm,
                        List.of(),
                        List.of()))
            .toList();
    return new Snapshot(
        "orders-0", PODS, views, List.of("/"), List.of(), List.of(), queues, null, null);
  }

  @Override
  public void close() {
    servers.values().forEach(server -> server.stop(0));
  }

  private List<String> running() {
    return PODS.stream().filter(pod -> !blank.contains(pod) && !stranded.contains(pod)).toList();
  }

  private void answer(String pod, HttpExchange exchange) throws IOException {
    var path = exchange.getRequestURI().getPath();
    var login =
        Base64.getEncoder()
            .encodeToString((NodeConfig.OPERATOR_USER + ":password").getBytes(UTF_8));
    var wanted = path.startsWith("/api/") ? "Basic " + login : AgentClient.authorization("token");
    try (exchange) {
      if (!wanted.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        exchange.sendResponseHeaders(401, -1);
        return;
      }
      var body =
          switch (path) {
            case AgentClient.STATUS -> Json.write(status(pod));
            case AgentClient.SNAPSHOT -> Json.write(snapshot());
            case AgentClient.COMMANDS ->
                obey(
                    (Command.Work) Json.MAPPER.readValue(exchange.getRequestBody(), Command.class));
            case AgentClient.DEPTHS ->
                Json.write(
                    queues.stream().map(queue -> new AgentClient.Depth(queue.id(), 7)).toList());
            default -> definitions;
          };
      var bytes = body.getBytes(UTF_8);
      exchange.sendResponseHeaders(200, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  private String obey(Command.Work command) {
    work.add(command);
    var synced = command.tasks().stream().map(Task::queue).collect(Collectors.toSet());
    queues =
        queues.stream()
            .map(queue -> synced.contains(queue.id()) ? mirrored(queue.id().name(), true) : queue)
            .toList();
    return "{}";
  }
}
