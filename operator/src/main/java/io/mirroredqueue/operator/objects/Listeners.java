package io.mirroredqueue.operator.objects;

import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.crds.ClusterSpec;
import io.mirroredqueue.crds.Tls;
import io.mirroredqueue.operator.objects.Ports.Port;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The listeners that a spec asks for: their ports, and the broker settings that TLS needs. */
public final class Listeners {
  /** {@code key} is the protocol's prefix in rabbitmq.conf. */
  private record Protocol(String key, Port plain, Port secure) {
    Protocol(String key, String name, int plain, int secure) {
      this(key, new Port(name, plain), new Port(name + "-tls", secure));
    }

    /** HTTP-based listeners have settings of their own; the others share ssl_options. */
    boolean web() {
      return key.equals("management.") || key.startsWith("web_");
    }
  }

  private static final Protocol AMQP = new Protocol("", Ports.AMQP, Ports.AMQP_TLS);
  private static final Protocol MANAGEMENT =
      new Protocol("management.", Ports.MANAGEMENT, Ports.MANAGEMENT_TLS);
  private static final Protocol MQTT = new Protocol("mqtt.", "mqtt", 1883, 8883);
  private static final Protocol STOMP = new Protocol("stomp.", "stomp", 61613, 61614);
  private static final Protocol STREAM = new Protocol("stream.", "stream", 5552, 5551);
  private static final Map<String, List<Protocol>> OF_PLUGIN =
      Map.of(
          "rabbitmq_mqtt", List.of(MQTT),
          "rabbitmq_web_mqtt", List.of(MQTT, new Protocol("web_mqtt.", "web-mqtt", 15675, 15676)),
          "rabbitmq_stomp", List.of(STOMP),
          "rabbitmq_web_stomp",
              List.of(STOMP, new Protocol("web_stomp.", "web-stomp", 15674, 15673)),
          "rabbitmq_stream", List.of(STREAM),
          "rabbitmq_stream_management", List.of(STREAM));

  private Listeners() {}

  public static boolean tlsOnly(ClusterSpec spec) {
    return spec.tls() != null && spec.tls().closePlainPorts();
  }

  /** rabbitmq.conf cannot make the WebSocket listeners ask for a client certificate. */
  public static boolean bypassesClientCertificates(ClusterSpec spec) {
    return spec.tls() != null
        && spec.tls().clientCertificates() == Tls.ClientCertificates.Required
        && protocols(spec).anyMatch(protocol -> protocol.web() && !protocol.equals(MANAGEMENT));
  }

  static List<Port> ports(ClusterSpec spec) {
    var plain = tlsOnly(spec) ? Stream.<Port>empty() : protocols(spec).map(Protocol::plain);
    var secure = spec.tls() == null ? Stream.<Port>empty() : protocols(spec).map(Protocol::secure);
    return Stream.of(plain, secure, Stream.of(Ports.PROMETHEUS))
        .flatMap(Function.identity())
        .toList();
  }

  public static Map<String, String> tlsSettings(ClusterSpec spec) {
    var tls = spec.tls();
    var settings = new TreeMap<String, String>();
    if (tls == null) {
      return settings;
    }
    certificates(settings, "ssl_options.", tls.clientCertificates());
    protocols(spec)
        .forEach(
            protocol -> {
              var port = Integer.toString(protocol.secure().number());
              if (protocol.web()) {
                settings.put(protocol.key() + "ssl.port", port);
                certificates(settings, protocol.key() + "ssl.", Tls.ClientCertificates.None);
                // Stated, because a TLS listener alone would replace the plain one. Closed means
                // loopback
                // only, which leaves it to port-forward, and so to kubectl mq.
                settings.put(
                    protocol.key() + "tcp.port", Integer.toString(protocol.plain().number()));
                if (tls.closePlainPorts()) {
                  settings.put(protocol.key() + "tcp.ip", "127.0.0.1");
                }
              } else {
                settings.put(protocol.key() + "listeners.ssl.default", port);
                if (tls.closePlainPorts()) {
                  settings.put(protocol.key() + "listeners.tcp", "none");
                }
              }
            });
    return settings;
  }

  private static void certificates(
      Map<String, String> settings, String prefix, Tls.ClientCertificates clients) {
    settings.put(prefix + "certfile", NodeConfig.TLS_DIR + "/tls.crt");
    settings.put(prefix + "keyfile", NodeConfig.TLS_DIR + "/tls.key");
    if (clients != Tls.ClientCertificates.None) {
      settings.put(prefix + "cacertfile", NodeConfig.TLS_DIR + "/ca.crt");
      settings.put(prefix + "verify", "verify_peer");
      settings.put(
          prefix + "fail_if_no_peer_cert",
          Boolean.toString(clients == Tls.ClientCertificates.Required));
    }
  }

  private static Stream<Protocol> protocols(ClusterSpec spec) {
    var ofPlugins =
        spec.plugins().stream()
            .sorted()
            .flatMap(plugin -> OF_PLUGIN.getOrDefault(plugin, List.of()).stream());
    return Stream.concat(Stream.of(AMQP, MANAGEMENT), ofPlugins).distinct();
  }
}
