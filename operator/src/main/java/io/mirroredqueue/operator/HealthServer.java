package io.mirroredqueue.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.javaoperatorsdk.operator.Operator;
import io.mirroredqueue.operator.metrics.Metrics;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/**
 * The probes and the metrics. A standby is ready too, or a rolling upgrade would wait for itself.
 */
final class HealthServer {
  private static final int PORT = 8080;

  private HealthServer() {}

  static void start(Operator operator, Metrics metrics) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(PORT), 0);
    var runtime = operator.getRuntimeInfo();
    probe(server, "/healthz", () -> true);
    probe(server, "/readyz", () -> runtime.isStarted() && runtime.allEventSourcesAreHealthy());
    server.createContext(
        "/metrics",
        exchange -> {
          try (exchange) {
            var body = metrics.scrape().getBytes(UTF_8);
            exchange
                .getResponseHeaders()
                .set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
  }

  private static void probe(HttpServer server, String path, BooleanSupplier healthy) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(healthy.getAsBoolean() ? 200 : 503, -1);
          }
        });
  }
}
