package io.mirroredqueue.broker.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.Endpoint;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that we make to RabbitMQ's management API. */
public final class ManagementClient {
  /**
   * Starts the name of each global parameter that we keep. The bridge reads and writes some too.
   */
  public static final String OUR_PARAMETERS = "mirroredqueue.io/";

  /** A changed policy is applied to every queue before the broker answers. */
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** The broker understood the request and will not do it. */
  public static final class Rejected extends IOException {
    private static final long serialVersionUID = 1L;

    Rejected(String reason) {
      super(reason);
    }
  }

  /** The broker does not know our user or its password. */
  public static final class Unauthorised extends IOException {
    private static final long serialVersionUID = 1L;

    Unauthorised() {
      super("the broker refused the login");
    }
  }

  private final Endpoint server;
  private final String authorization;

  public ManagementClient(Endpoint server, String user, String password) {
    this.server = server;
    this.authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  public void putPolicy(Policy policy) throws IOException {
    put("policies", policy);
  }

  public void putOperatorPolicy(Policy policy) throws IOException {
    put("operator-policies", policy);
  }

  public void deleteOperatorPolicy(PolicyId policy) throws IOException {
    call("DELETE", null, "operator-policies", policy.vhost(), policy.name());
  }

  private void put(String kind, Policy policy) throws IOException {
    // Sent as a double, the priority would read back as 1.0 in users' tools and exports.
    ObjectNode body = Json.MAPPER.valueToTree(policy);
    if (policy.priority() == Math.rint(policy.priority())) {
      body.put("priority", (long) policy.priority());
    }
    call("PUT", body, kind, policy.vhost(), policy.name());
  }

  public void deletePolicy(PolicyId policy) throws IOException {
    call("DELETE", null, "policies", policy.vhost(), policy.name());
  }

  public void putOwnership(Ownership ownership) throws IOException {
    putNote(noteOn(ownership.policy()), ownership);
  }

  public void deleteOwnership(PolicyId policy) throws IOException {
    deleteNote(noteOn(policy));
  }

  public void deleteNote(String name) throws IOException {
    call("DELETE", null, "global-parameters", OUR_PARAMETERS + name);
  }

  /** Keeps a value in the broker, where it travels with the data. */
  public void putNote(String name, Object value) throws IOException {
    // As a string, because the broker would turn nested empty objects and nulls into other terms.
    call("PUT", Map.of("value", Json.write(value)), "global-parameters", OUR_PARAMETERS + name);
  }

  public <T> Optional<T> note(String name, Class<T> type) throws IOException {
    var value = call("GET", null, "global-parameters", OUR_PARAMETERS + name).path("value");
    return value.isTextual()
        ? Optional.of(Json.MAPPER.readValue(value.asText(), type))
        : Optional.empty();
  }

  public JsonNode users() throws IOException {
    return call("GET", null, "users");
  }

  public void deleteUser(String user) throws IOException {
    call("DELETE", null, "users", user);
  }

  public void load(JsonNode definitions) throws IOException {
    call("POST", definitions, "definitions");
  }

  public void putAdministrator(String user, String password) throws IOException {
    call("PUT", Map.of("password", password, "tags", "administrator"), "users", user);
  }

  public void grantAll(String user, String vhost) throws IOException {
    call("PUT", Map.of("configure", ".*", "write", ".*", "read", ".*"), "permissions", vhost, user);
  }

  public boolean canLogIn() throws IOException {
    try {
      call("GET", null, "whoami");
      return true;
    } catch (Unauthorised e) {
      return false;
    }
  }

  /** The definitions, less the operator's user and notes, which belong to this cluster alone. */
  public JsonNode portableDefinitions() throws IOException {
    var definitions = call("GET", null, "definitions");
    drop(definitions.path("users"), "name", NodeConfig.OPERATOR_USER::equals);
    drop(definitions.path("permissions"), "user", NodeConfig.OPERATOR_USER::equals);
    drop(definitions.path("topic_permissions"), "user", NodeConfig.OPERATOR_USER::equals);
    drop(definitions.path("global_parameters"), "name", name -> name.startsWith(OUR_PARAMETERS));
    return definitions;
  }

  private static void drop(JsonNode section, String field, Predicate<String> ours) {
    if (section instanceof ArrayNode entries) {
      entries.removeIf(entry -> ours.test(entry.path(field).asText()));
    }
  }

  private static String noteOn(PolicyId policy) {
    return "policy/" + Json.digest(policy);
  }

  /** Returns a missing node for what is not there to be read or deleted. */
  private JsonNode call(String method, @Nullable Object body, String... segments)
      throws IOException {
    var path = Stream.of(segments).map(Http::encode).collect(Collectors.joining("/"));
    var reply =
        Http.send(
            method, server, "/api/" + path, Map.of("Authorization", authorization), body, TIMEOUT);
    if (reply.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      throw new Unauthorised();
    }
    if (reply.status() == HttpURLConnection.HTTP_BAD_REQUEST) {
      throw new Rejected(
          Refusals.inPlainWords(
              Json.MAPPER.readTree(reply.body()).path("reason").asText(reply.text())));
    }
    if (body == null && reply.status() == HttpURLConnection.HTTP_NOT_FOUND) {
      return Json.MAPPER.missingNode();
    }
    if (reply.status() >= 300) {
      throw new IOException(method + " /api/" + path + " gave " + reply.status());
    }
    return Json.MAPPER.readTree(reply.body());
  }
}
