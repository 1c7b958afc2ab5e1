package io.mirroredqueue.broker.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mirroredqueue.broker.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One blocking HTTP exchange. The JDK's newer client would add a tenth to the agent's memory. */
public final class Http {
  private static final int CONNECT_MILLIS = 1500;

  @SuppressWarnings("ArrayRecordComponent") // Large, and never compared.
  public record Reply(int status, @Nullable String etag, byte[] body) {
    public String text() {
      return new String(body, UTF_8);
    }
  }

  private Http() {}

  public static URI base(String host, int port) {
    return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port);
  }

  /** Makes any text one part of a URI. */
  public static String encode(String part) {
    return URLEncoder.encode(part, UTF_8).replace("+", "%20");
  }

  public static Reply send(
      String method,
      Endpoint server,
      String path,
      Map<String, String> headers,
      @Nullable Object body,
      Duration timeout)
      throws IOException {
    var connection = server.open(path);
    connection.setRequestMethod(method);
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout((int) timeout.toMillis());
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Accept", "application/json");
    headers.forEach(connection::setRequestProperty);
    if (body != null) {
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", "application/json");
      try (var out = connection.getOutputStream()) {
        Json.MAPPER.writeValue(out, body);
      }
    }
    int status = connection.getResponseCode();
    try (var in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      return new Reply(
          status, connection.getHeaderField("ETag"), in == null ? new byte[0] : in.readAllBytes());
    }
  }
}
