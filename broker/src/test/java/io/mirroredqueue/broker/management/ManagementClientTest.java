package io.mirroredqueue.broker.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.Endpoint;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ManagementClientTest {
  private static final Policy ODD = new Policy("/", "a b/c%+é?#", "^q", "queues", 1, Map.of());

  private record Request(String line, String authorization, String body) {}

  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private volatile int status = 204;
  private volatile String reply = "";
  private HttpServer server;
  private ManagementClient client;

  @BeforeEach
  void serve() throws IOException {
    var loopback = InetAddress.getLoopbackAddress();
    server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              new Request(
                  exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath(),
                  exchange.getRequestHeaders().getFirst("Authorization"),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          var bytes = reply.getBytes(UTF_8);
          exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
          exchange.getResponseBody().write(bytes);
          exchange.close();
        });
    server.start();
    client =
        new ManagementClient(
            Endpoint.plain(Http.base(loopback.getHostAddress(), server.getAddress().getPort())),
            "user",
            "secret");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void oddNamesStayOneSegmentEach() throws IOException {
    client.putPolicy(ODD);
    client.grantAll("a/b", "x y");

    assertThat(requests)
        .extracting(Request::line)
        .containsExactly(
            "PUT /api/policies/%2F/a%20b%2Fc%25%2B%C3%A9%3F%23",
            "PUT /api/permissions/x%20y/a%2Fb");
  }

  @Test
  void policyGoesInTheBrokersSpellingWithTheLogin() throws IOException {
    client.putPolicy(ODD);

    assertThat(requests.get(0).body())
        .contains("\"apply-to\":\"queues\"", "\"priority\":1")
        .doesNotContain("1.0");
    assertThat(requests.get(0).authorization()).isEqualTo("Basic dXNlcjpzZWNyZXQ=");
  }

  @Test
  void noteIsStoredAsAStringAndDeletedUnderTheSameName() throws IOException {
    var note = new Ownership(ODD.id(), "uid", "cluster", true, false, ODD);
    client.putOwnership(note);
    client.deleteOwnership(ODD.id());

    assertThat(
            Json.read(
                Json.MAPPER.readTree(requests.get(0).body()).get("value").textValue(),
                Ownership.class))
        .isEqualTo(note);
    assertThat(requests.get(1).line())
        .startsWith("DELETE /api/global-parameters/mirroredqueue.io%2Fpolicy%2F")
        .isEqualTo(requests.get(0).line().replace("PUT", "DELETE"));
  }

  @Test
  void refusalCarriesTheBrokersReason() {
    status = 400;
    reply =
        "{\"error\":\"bad_request\",\"reason\":\"Validation failed\\n\\nno policy provided\\n\"}";

    assertThatThrownBy(() -> client.putPolicy(ODD))
        .isInstanceOf(ManagementClient.Rejected.class)
        .hasMessage("no policy provided");
  }

  @Test
  void notFoundIsSuccessOnlyForADelete() throws IOException {
    status = 404;
    client.deletePolicy(ODD.id());

    assertThatThrownBy(() -> client.putPolicy(ODD))
        .isExactlyInstanceOf(IOException.class)
        .hasMessageEndingWith("gave 404");
  }

  @Test
  void refusedLoginIsToldFromOtherFailures() throws IOException {
    assertThat(client.canLogIn()).isTrue();
    status = 401;
    assertThat(client.canLogIn()).isFalse();
    assertThatThrownBy(() -> client.putPolicy(ODD))
        .isInstanceOf(ManagementClient.Unauthorised.class);
    status = 500;
    assertThatThrownBy(client::canLogIn).hasMessageEndingWith("gave 500");
  }
}
