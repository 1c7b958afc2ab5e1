package io.mirroredqueue.kubectl;

import io.fabric8.mockwebserver.http.Response;
import io.fabric8.mockwebserver.http.WebSocket;
import io.fabric8.mockwebserver.http.WebSocketListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;

/** The kubelet's end of a port-forward, to a loopback port. Each frame starts with its channel. */
final class PortForward extends WebSocketListener {
  private final Socket socket;

  PortForward(int port) {
    try {
      socket = new Socket(InetAddress.getLoopbackAddress(), port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void onOpen(WebSocket client, Response response) {
    // The data and the error channel each begin with the port's number.
    client.send(new byte[] {0, 0, 0});
    client.send(new byte[] {1, 0, 0});
    var relay = new Thread(() -> relay(client));
    relay.setDaemon(true);
    relay.start();
  }

  @Override
  public void onMessage(WebSocket client, byte[] frame) {
    try {
      socket.getOutputStream().write(frame, 1, frame.length - 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void relay(WebSocket client) {
    var frame = new byte[32 * 1024];
    try (socket) {
      for (int count; (count = socket.getInputStream().read(frame, 1, frame.length - 1)) > 0; ) {
        client.send(Arrays.copyOf(frame, count + 1));
      }
    } catch (IOException e) {
      client.close(1011, "the node has gone");
    }
  }
}
