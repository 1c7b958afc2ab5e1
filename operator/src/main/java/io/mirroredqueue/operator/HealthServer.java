package io.mirroredqueue.operator;

import com.sun.net.httpserver.HttpServer;
import io.javaoperatorsdk.operator.Operator;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/** The probes. A standby is ready too, or a rolling upgrade would wait for itself. */
final class HealthServer {
  private static final int PORT = 8080;

  private HealthServer() {}

  static void start(Operator operator) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(PORT), 0);
    var runtime = operator.getRuntimeInfo();
    probe(server, "/healthz", () -> true);
    probe(server, "/readyz", () -> runtime.isStarted() && runtime.allEventSourcesAreHealthy());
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
