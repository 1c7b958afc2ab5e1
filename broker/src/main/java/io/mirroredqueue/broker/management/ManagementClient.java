package io.mirroredqueue.broker.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that we make to RabbitMQ's management API. */
public final class ManagementClient {
  /** The bridge reads ownership notes by the same prefix. */
  private static final String OWNERSHIP = "mirroredqueue.io/policy/";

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

  private final URI base;
  private final String authorization;

  public ManagementClient(URI base, String user, String password) {
    this.base = base;
    this.authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  public void putPolicy(Policy policy) throws IOException {
    // Sent as a double, the priority would read back as 1.0 in users' tools and exports.
    ObjectNode body = Json.MAPPER.valueToTree(policy);
    body.put("priority", (long) policy.priority());
    call("PUT", body, "policies", policy.vhost(), policy.name());
  }

  public void deletePolicy(PolicyId policy) throws IOException {
    call("DELETE", null, "policies", policy.vhost(), policy.name());
  }

  public void putOwnership(Ownership ownership) throws IOException {
    // As a string, because the broker would turn nested empty objects and nulls into other terms.
    call(
        "PUT",
        Map.of("value", Json.write(ownership)),
        "global-parameters",
        parameter(ownership.policy()));
  }

  public void deleteOwnership(PolicyId policy) throws IOException {
    call("DELETE", null, "global-parameters", parameter(policy));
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

  private static String parameter(PolicyId policy) {
    return OWNERSHIP + Json.digest(policy);
  }

  private void call(String method, @Nullable Object body, String... segments) throws IOException {
    var path = Stream.of(segments).map(Http::encode).collect(Collectors.joining("/"));
    var reply =
        Http.send(
            method,
            URI.create(base + "/api/" + path),
            Map.of("Authorization", authorization),
            body,
            TIMEOUT);
    if (reply.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      throw new Unauthorised();
    }
    if (reply.status() == HttpURLConnection.HTTP_BAD_REQUEST) {
      throw new Rejected(
          Refusals.inPlainWords(
              Json.MAPPER.readTree(reply.body()).path("reason").asText(reply.text())));
    }
    boolean alreadyGone =
        method.equals("DELETE") && reply.status() == HttpURLConnection.HTTP_NOT_FOUND;
    if (reply.status() >= 300 && !alreadyGone) {
      throw new IOException(method + " /api/" + path + " gave " + reply.status());
    }
  }
}
