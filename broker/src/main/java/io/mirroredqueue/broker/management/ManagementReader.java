package io.mirroredqueue.broker.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.Endpoint;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The listings that we read from RabbitMQ's management API. */
public final class ManagementReader {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final Endpoint server;
  private final String authorization;

  public ManagementReader(Endpoint server, String user, String password) {
    this.server = server;
    this.authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  /**
   * Messages per queue, where known. The statistics lag 5 s, but live totals would wait for every
   * queue that is syncing.
   */
  public Map<QueueId, Long> depths() throws IOException {
    var depths = new HashMap<QueueId, Long>();
    for (var queue : get("queues?columns=vhost,name,messages")) {
      if (queue.path("messages").isNumber()) {
        depths.put(
            new QueueId(queue.path("vhost").asText(), queue.path("name").asText()),
            queue.path("messages").asLong());
      }
    }
    return depths;
  }

  /** The definitions, less the operator's user and notes, which belong to this cluster alone. */
  public JsonNode portableDefinitions() throws IOException {
    var definitions = get("definitions");
    drop(definitions.path("users"), "name", NodeConfig.OPERATOR_USER::equals);
    drop(definitions.path("permissions"), "user", NodeConfig.OPERATOR_USER::equals);
    drop(definitions.path("topic_permissions"), "user", NodeConfig.OPERATOR_USER::equals);
    drop(
        definitions.path("global_parameters"),
        "name",
        name -> name.startsWith(ManagementClient.OUR_PARAMETERS));
    return definitions;
  }

  private static void drop(JsonNode section, String field, Predicate<String> ours) {
    if (section instanceof ArrayNode entries) {
      entries.removeIf(entry -> ours.test(entry.path(field).asText()));
    }
  }

  private JsonNode get(String path) throws IOException {
    var reply =
        Http.send(
            "GET", server, "/api/" + path, Map.of("Authorization", authorization), null, TIMEOUT);
    if (reply.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      throw new ManagementClient.Unauthorised();
    }
    if (reply.status() != HttpURLConnection.HTTP_OK) {
      throw new IOException("GET /api/" + path + " gave " + reply.status());
    }
    return Json.MAPPER.readTree(reply.body());
  }
}
