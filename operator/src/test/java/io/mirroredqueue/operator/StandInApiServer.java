package io.mirroredqueue.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import io.fabric8.mockwebserver.http.Response;
import io.fabric8.mockwebserver.http.WebSocket;
import io.fabric8.mockwebserver.http.WebSocketListener;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The mock API server on loopback, with watches that may be closed at any moment. */
final class StandInApiServer implements AutoCloseable {
  /** Held, or the level would be collected with it. It logs every request. */
  private static final Logger REQUESTS = Logger.getLogger(MockWebServer.class.getName());

  private final ExecutorService sender = Executors.newSingleThreadExecutor();
  private final KubernetesMockServer server;

  StandInApiServer() {
    REQUESTS.setLevel(Level.WARNING);
    var http = new MockWebServer();
    // The mock's own advice for the JDK's client, whose upgrade can garble large responses.
    http.setHttp2ClearTextEnabled(false);
    var store =
        new KubernetesCrudDispatcher() {
          @Override
          public MockResponse handleWatch(String path) {
            var events = super.handleWatch(path).getWebSocketListener();
            return new MockResponse().withWebSocketUpgrade(new Watch(events));
          }
        };
    server = new KubernetesMockServer(new Context(), http, new HashMap<>(), store, false);
    server.init(InetAddress.getLoopbackAddress(), 0);
  }

  KubernetesClient newClient() {
    return server.createClient();
  }

  @Override
  public void close() {
    server.destroy();
    sender.shutdownNow();
  }

  /**
   * When a watch closes, the mock's event loop waits for that watch's sends, and a send waits for
   * the event loop. An event in flight would freeze the server for 30 s, so sends only queue here.
   */
  private final class Watch extends WebSocketListener {
    private final WebSocketListener events;

    Watch(WebSocketListener events) {
      this.events = events;
    }

    @Override
    public void onOpen(WebSocket socket, Response response) {
      events.onOpen(new Queued(socket), response);
    }

    @Override
    public void onClosing(WebSocket socket, int code, String reason) {
      events.onClosing(socket, code, reason);
    }

    @Override
    public void onClosed(WebSocket socket, int code, String reason) {
      events.onClosed(socket, code, reason);
    }

    @Override
    public void onFailure(WebSocket socket, Throwable error, Response response) {
      events.onFailure(socket, error, response);
    }
  }

  private final class Queued implements WebSocket {
    private final WebSocket socket;

    Queued(WebSocket socket) {
      this.socket = socket;
    }

    @Override
    public RecordedRequest request() {
      return socket.request();
    }

    @Override
    public boolean send(String text) {
      sender.execute(() -> socket.send(text));
      return true;
    }

    @Override
    public boolean send(byte[] bytes) {
      sender.execute(() -> socket.send(bytes));
      return true;
    }

    @Override
    public boolean close(int code, String reason) {
      return socket.close(code, reason);
    }
  }
}
