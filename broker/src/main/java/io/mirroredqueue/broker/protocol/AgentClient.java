package io.mirroredqueue.broker.protocol;

import static java.util.Objects.requireNonNullElse;

import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.migration.Survey;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls one node's agent. */
public final class AgentClient {
  public static final String STATUS = "/v1/status";
  public static final String SNAPSHOT = "/v1/snapshot";
  public static final String SURVEY = "/v1/survey";
  public static final String DEPTHS = "/v1/depths";
  public static final String COPIES = "/v1/copies";
  public static final String COMMANDS = "/v1/commands";

  /** A snapshot with the tag by which the agent can tell that nothing has changed since. */
  public record Tagged(String etag, Snapshot snapshot) {}

  public record Depth(QueueId queue, long messages) {}

  private final URI base;
  private final String authorization;

  public AgentClient(URI base, String token) {
    this.base = base;
    this.authorization = authorization(token);
  }

  public static String authorization(String token) {
    return "Bearer " + token;
  }

  /** Asks all agents at once. Those that fail to answer are left out. */
  public static Map<String, NodeStatus> statuses(
      Map<String, AgentClient> agents, ExecutorService threads) {
    var calls = new HashMap<String, CompletableFuture<Optional<NodeStatus>>>();
    agents.forEach(
        (node, agent) -> calls.put(node, CompletableFuture.supplyAsync(agent::status, threads)));
    var statuses = new TreeMap<String, NodeStatus>(NodeNames.BY_ORDINAL);
    // An address can pass to another pod between our reading it and calling it.
    calls.forEach(
        (node, call) ->
            call.join()
                .filter(status -> status.node().equals(node))
                .ifPresent(status -> statuses.put(node, status)));
    return statuses;
  }

  private Optional<NodeStatus> status() {
    try {
      return Optional.of(
          Json.MAPPER.readValue(
              call("GET", STATUS, "", null, Duration.ofSeconds(3)).body(), NodeStatus.class));
    } catch (IOException unreachable) {
      return Optional.empty();
    }
  }

  public Tagged snapshot(@Nullable Tagged previous) throws IOException {
    var reply =
        call(
            "GET", SNAPSHOT, previous == null ? "" : previous.etag(), null, Duration.ofSeconds(30));
    if (previous != null && reply.status() == HttpURLConnection.HTTP_NOT_MODIFIED) {
      return previous;
    }
    return new Tagged(
        requireNonNullElse(reply.etag(), ""), Json.MAPPER.readValue(reply.body(), Snapshot.class));
  }

  public Survey survey(Survey.Scope scope) throws IOException {
    return Json.MAPPER.readValue(
        call("POST", SURVEY, "", scope, Duration.ofMinutes(2)).body(), Survey.class);
  }

  /** Messages per queue, where known. They lag 5 s, but wait for no queue that is syncing. */
  public Map<QueueId, Long> depths() throws IOException {
    var reply = call("GET", DEPTHS, "", null, Duration.ofSeconds(30));
    return Stream.of(Json.MAPPER.readValue(reply.body(), Depth[].class))
        .collect(Collectors.toMap(Depth::queue, Depth::messages));
  }

  /** The full copies on the node's volume, unless its image keeps no marks. No broker need run. */
  public Optional<Set<QueueId>> copies() throws IOException {
    var reply = exchange("GET", COPIES, "", null, Duration.ofSeconds(30));
    return reply.status() == HttpURLConnection.HTTP_NOT_FOUND
        ? Optional.empty()
        : Optional.of(Set.of(Json.MAPPER.readValue(accepted(reply).body(), QueueId[].class)));
  }

  public void send(Command command) throws IOException {
    call("POST", COMMANDS, "", command, Duration.ofMinutes(2));
  }

  private Http.Reply call(
      String method, String path, String etag, @Nullable Object body, Duration timeout)
      throws IOException {
    return accepted(exchange(method, path, etag, body, timeout));
  }

  private Http.Reply exchange(
      String method, String path, String etag, @Nullable Object body, Duration timeout)
      throws IOException {
    return Http.send(
        method,
        Endpoint.plain(base),
        path,
        Map.of("Authorization", authorization, "If-None-Match", etag),
        body,
        timeout);
  }

  private static Http.Reply accepted(Http.Reply reply) throws IOException {
    if (reply.status() >= 400) {
      throw new IOException("the agent answered " + reply.status() + ": " + reply.text());
    }
    return reply;
  }
}
