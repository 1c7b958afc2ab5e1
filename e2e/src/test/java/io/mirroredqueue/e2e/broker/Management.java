package io.mirroredqueue.e2e.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The management API of one node. */
public record Management(InetSocketAddress address, Login login) {
  public static final int PORT = 15672;

  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .connectTimeout(ofSeconds(2))
          .build();

  /** Joins names into a path, whatever characters they hold. */
  public static String path(String... segments) {
    return Stream.of(segments)
        .map(segment -> URLEncoder.encode(segment, UTF_8).replace("+", "%20"))
        .collect(Collectors.joining("/"));
  }

  /** Returns a missing node for what does not exist. */
  public JsonNode get(String path) {
    HttpResponse<String> response = send("GET", path, "");
    return response.statusCode() == 404 ? MissingNode.getInstance() : Json.parse(body(response));
  }

  public void put(String path, String fields) {
    body(send("PUT", path, Json.fields(fields).toString()));
  }

  public void post(String path, String fields) {
    body(send("POST", path, Json.fields(fields).toString()));
  }

  public void delete(String path) {
    body(send("DELETE", path, ""));
  }

  /** Reads the live view. Default listings lag 5 s and call a dead mirror synchronised. */
  public List<Copies> queues(String vhost) {
    return get(path("queues", vhost) + "?disable_stats=true")
        .valueStream()
        .map(Copies::fromApi)
        .toList();
  }

  /** Returns this node's own view: whether each member runs, by pod name. */
  public Map<String, Boolean> members() {
    return get("nodes?disable_stats=true")
        .valueStream()
        .collect(
            Collectors.toMap(
                node -> node.path("name").asText().replace("rabbit@", ""),
                node -> node.path("running").asBoolean()));
  }

  private HttpResponse<String> send(String method, String path, String body) {
    String credentials = login.username() + ":" + login.password();
    var request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://" + address.getHostString() + ":" + address.getPort() + "/api/" + path))
            .timeout(ofSeconds(method.equals("GET") ? 12 : 60))
            .header(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(request + ": " + e, e);
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  private static String body(HttpResponse<String> response) {
    assertThat(response.statusCode())
        .as("%s answered %s", response.request(), response.body())
        .isBetween(200, 299);
    return response.body();
  }
}
