package io.mirroredqueue.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.migration.Survey;
import io.mirroredqueue.broker.protocol.AgentClient;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeConfig;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.Executors;

/** The probes, which are open, and the operator's API, which needs the cluster's token. */
final class AgentServer {
  private final Settings settings;
  private final DataVolume volume;
  private final BrokerNode node;
  private final Bridge bridge;
  private final Departure departure;

  AgentServer(
      Settings settings, DataVolume volume, BrokerNode node, Bridge bridge, Departure departure) {
    this.settings = settings;
    this.volume = volume;
    this.node = node;
    this.bridge = bridge;
    this.departure = departure;
  }

  void start() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(NodeConfig.AGENT_PORT), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            try {
              route(exchange);
            } catch (JacksonException e) {
              reply(exchange, 400, "not a command that this agent knows");
            } catch (IOException e) {
              reply(exchange, 503, String.valueOf(e.getMessage()));
            }
          }
        });
    server.start();
  }

  private void route(HttpExchange exchange) throws IOException {
    var request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    boolean probe = request.equals("GET /live") || request.equals("GET /ready");
    if (!probe && !authorised(exchange)) {
      reply(exchange, 401, "the agent's token is missing or wrong");
      return;
    }
    switch (request) {
      case "GET /live" -> reply(exchange, 200, "");
      case "GET /ready" -> reply(exchange, node.ready() ? 200 : 503, "");
      case "GET " + AgentClient.STATUS -> reply(exchange, 200, Json.write(node.status()));
      case "GET " + AgentClient.SNAPSHOT -> snapshot(exchange);
      case "GET " + AgentClient.DEPTHS -> reply(exchange, 200, bridge.depths());
      case "GET " + AgentClient.COPIES -> reply(exchange, 200, Json.write(volume.copies()));
      case "POST " + AgentClient.SURVEY ->
          reply(
              exchange,
              200,
              bridge.survey(Json.MAPPER.readValue(exchange.getRequestBody(), Survey.Scope.class)));
      case "POST " + AgentClient.COMMANDS -> {
        obey(Json.MAPPER.readValue(exchange.getRequestBody(), Command.class));
        reply(exchange, 200, "");
      }
      default -> reply(exchange, 404, "no such call");
    }
  }

  private void obey(Command command) throws IOException {
    if (command instanceof Command.Retire) {
      departure.retire();
    } else if (command instanceof Command.RestoreOperatorUser) {
      bridge.putAdministrator(NodeConfig.OPERATOR_USER, settings.operatorPassword());
    } else if (!boot(command)) {
      bridge.forward(command);
    }
  }

  /**
   * Returns whether it was a command to boot. One that fails halfway leaves no broker, so the agent
   * ends too.
   */
  private boolean boot(Command command) throws IOException {
    // A peer that does not answer only fails the command, which the operator repeats.
    List<Ledger.Heir> heirs =
        command instanceof Command.BootWithout boot ? node.heirsOf(boot.lost()) : List.of();
    try {
      if (command instanceof Command.Found) {
        node.begin(null);
      } else if (command instanceof Command.Join join) {
        node.begin(join.seed());
      } else if (command instanceof Command.BootWithout boot) {
        node.forceBoot(boot.lost(), heirs);
      } else if (command instanceof Command.ForceBoot) {
        node.forceBoot(List.of(), heirs);
      } else if (command instanceof Command.Restart) {
        node.restart();
      } else {
        return false;
      }
    } catch (IOException e) {
      Agent.failToBoot(e);
    }
    return true;
  }

  /** Passed through unparsed, so that a large cluster costs the agent little memory. */
  private void snapshot(HttpExchange exchange) throws IOException {
    var snapshot = bridge.snapshotUnless(header(exchange, "If-None-Match"));
    exchange.getResponseHeaders().set("ETag", snapshot.tag());
    reply(exchange, snapshot.json().length == 0 ? 304 : 200, snapshot.json());
  }

  private boolean authorised(HttpExchange exchange) {
    return MessageDigest.isEqual(
        header(exchange, "Authorization").getBytes(UTF_8),
        AgentClient.authorization(settings.token()).getBytes(UTF_8));
  }

  private static String header(HttpExchange exchange, String name) {
    return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  private static void reply(HttpExchange exchange, int status, String body) throws IOException {
    reply(exchange, status, body.getBytes(UTF_8));
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    if (body.length > 0) {
      exchange.getResponseBody().write(body);
    }
  }
}
