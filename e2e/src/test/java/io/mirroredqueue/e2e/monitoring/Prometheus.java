package io.mirroredqueue.e2e.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** A real Prometheus on loopback, with the chart's alert rules. */
public final class Prometheus {
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  private final Instant started = Instant.now();
  private final String address = "127.0.0.1:" + freePort();
  private final Process process;

  /** Starts it on scrape jobs that are written as in its configuration file. */
  public Prometheus(Path folder, List<JsonNode> jobs) throws IOException {
    ObjectNode config = Json.fields("global: {evaluation_interval: 1s}");
    config
        .putArray("rule_files")
        .add(Checkout.file("operator/chart/monitoring/rules.yaml").toString());
    config.putArray("scrape_configs").addAll(jobs);
    Path file = Files.writeString(folder.resolve("prometheus.yaml"), config.toString());
    process =
        new ProcessBuilder(
                "prometheus",
                "--config.file=" + file,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + address)
            .redirectErrorStream(true)
            .redirectOutput(Checkout.file("e2e/target/prometheus.log").toFile())
            .start();
  }

  /** Returns the present value of each series that the query gives. */
  public List<Double> now(String query) {
    return get("query?query=" + encode(query))
        .path("result")
        .valueStream()
        .map(series -> series.at("/value/1").asDouble())
        .toList();
  }

  /** Returns every value since the start, as a graph would draw them. */
  public List<String> history(String query) {
    return get("query_range?step=1&start=%s&end=%s&query=%s"
            .formatted(started, Instant.now(), encode(query)))
        .path("result")
        .valueStream()
        .flatMap(series -> series.path("values").valueStream())
        .map(point -> point.path(1).asText())
        .filter(value -> !value.equals("NaN"))
        .toList();
  }

  public List<String> labelValues(String selector, String label) {
    return Json.strings(
        get("label/" + label + "/values?" + encode("match[]") + "=" + encode(selector)));
  }

  /** Returns the alerts whose condition holds, however briefly so far. */
  public List<String> activeAlerts() {
    return get("alerts").findValuesAsText("alertname");
  }

  public void stop() {
    process.destroyForcibly().onExit().join();
  }

  private JsonNode get(String path) {
    assertThat(process.isAlive()).as("Prometheus runs; see e2e/target/prometheus.log").isTrue();
    var request =
        HttpRequest.newBuilder(URI.create("http://" + address + "/api/v1/" + path))
            .timeout(Wait.REACTION)
            .build();
    try {
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode())
          .as("%s answered %s", request, response.body())
          .isEqualTo(200);
      return Json.parse(response.body()).path("data");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
