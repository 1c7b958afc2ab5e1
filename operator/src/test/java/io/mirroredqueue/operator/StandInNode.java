package io.mirroredqueue.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.migration.Survey;
import io.mirroredqueue.broker.protocol.AgentClient;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.snapshot.Features;
import io.mirroredqueue.broker.snapshot.Migrations;
import io.mirroredqueue.broker.snapshot.NodeView;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The agent and the management API of a one-node cluster, on loopback. It records what it is told.
 */
final class StandInNode implements AutoCloseable {
  static final String NAME = "orders-0";

  final List<Command> commands = new CopyOnWriteArrayList<>();
  final List<String> writes = new CopyOnWriteArrayList<>();
  final Map<String, Policy> policies = new ConcurrentHashMap<>();
  volatile List<String> disabledFlags = List.of();
  volatile Phase phase = Phase.BLANK;
  volatile List<Queue> queues = List.of();

  private final Map<String, String> notes = new ConcurrentHashMap<>();
  private final HttpServer server;

  StandInNode() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            answer(exchange);
          }
        });
    server.start();
  }

  URI uri() {
    return Http.base(
        InetAddress.getLoopbackAddress().getHostAddress(), server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    var method = exchange.getRequestMethod();
    var path = exchange.getRequestURI().getPath();
    var body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    if (path.startsWith("/api/") && !method.equals("GET")) {
      writes.add(method + " " + path);
    }
    if (path.equals(AgentClient.STATUS)) {
      reply(
          exchange,
          200,
          new NodeStatus(
              NAME, phase, 1, "", "3.13.7", List.of(NAME), List.of(NAME), List.of(), 0, false));
    } else if (path.equals(AgentClient.SNAPSHOT)) {
      reply(exchange, 200, snapshot());
    } else if (path.equals(AgentClient.SURVEY)) {
      reply(exchange, 200, survey());
    } else if (path.equals(AgentClient.COMMANDS)) {
      var command = Json.read(body, Command.class);
      commands.add(command);
      if (command instanceof Command.Migrate batch) {
        queues =
            queues.stream()
                .map(
                    queue ->
                        batch.waves().get(0).contains(queue.id().name())
                            ? queue(queue.id().name(), Queue.Type.REPLICATED, true)
                            : queue)
                .toList();
      }
      phase = Phase.RUNNING;
      reply(exchange, 200, Map.of());
    } else if (path.startsWith("/api/policies/")) {
      policy(exchange, path, body);
    } else if (path.startsWith("/api/global-parameters/")) {
      note(exchange, path, body);
    } else {
      reply(exchange, 200, Map.of());
    }
  }

  private void policy(HttpExchange exchange, String path, String body) throws IOException {
    var name = path.substring(path.lastIndexOf('/') + 1);
    if (body.isEmpty()) {
      policies.remove(name);
    } else if (body.contains("\"pattern\":\"(\"")) {
      reply(
          exchange,
          400,
          Map.of(
              "reason",
              "Validation failed\n\npattern should be regular expression but is invalid: {\"missing )\",1}\n"));
      return;
    } else {
      policies.put(name, Json.read(body, Policy.class));
    }
    reply(exchange, 200, Map.of());
  }

  private void note(HttpExchange exchange, String path, String body) throws IOException {
    switch (exchange.getRequestMethod()) {
      case "PUT" -> notes.put(path, Json.MAPPER.readTree(body).path("value").asText());
      case "DELETE" -> notes.remove(path);
      default -> {}
    }
    var value = notes.get(path);
    reply(exchange, value == null ? 404 : 200, value == null ? Map.of() : Map.of("value", value));
  }

  static Queue queue(String name, Queue.Type type, boolean durable) {
    return new Queue(
        new QueueId("/", name),
        type,
        durable,
        false,
        false,
        NAME,
        List.of(),
        List.of(),
        null,
        List.of(),
        null,
        0);
  }

  private Survey survey() {
    var candidates =
        queues.stream()
            .filter(Queue::classic)
            .map(
                queue ->
                    new Survey.Candidate(
                        queue.id(),
                        false,
                        Map.of(),
                        List.of(),
                        0,
                        0,
                        false,
                        false,
                        false,
                        false,
                        Map.of(),
                        Map.of()))
            .toList();
    return new Survey(null, candidates, List.of(), List.of(), true, 0, true);
  }

  List<Migrations.Run> runs() {
    return notes.entrySet().stream()
        .filter(note -> note.getKey().contains("/migration/"))
        .map(note -> Json.read(note.getValue(), Migrations.Run.class))
        .toList();
  }

  private Snapshot snapshot() {
    var self = List.of(NAME);
    var owned =
        notes.entrySet().stream()
            .filter(note -> note.getKey().contains("/policy/"))
            .map(note -> Json.read(note.getValue(), Ownership.class))
            .toList();
    return new Snapshot(
        NAME,
        self,
        List.of(
            new NodeView(
                NAME, true, self, self, false, Stopping.NO, false, false, List.of(), List.of())),
        List.of("/"),
        List.copyOf(policies.values()),
        owned,
        queues,
        new Features(disabledFlags, false, List.of()),
        new Migrations(null, runs()));
  }

  private static void reply(HttpExchange exchange, int status, Object body) throws IOException {
    var bytes = Json.MAPPER.writeValueAsBytes(body);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}
