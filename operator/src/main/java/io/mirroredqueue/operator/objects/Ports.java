package io.mirroredqueue.operator.objects;

import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.crds.ClusterSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ports of a node. */
public final class Ports {
  public record Port(String name, int number) {}

  public static final Port AMQP = new Port("amqp", 5672);
  public static final Port MANAGEMENT = new Port("management", 15672);
  static final Port AGENT = new Port("agent", NodeConfig.AGENT_PORT);
  static final List<Port> PEER =
      List.of(new Port("epmd", 4369), new Port("distribution", 25672), AGENT);

  /** rabbitmqctl listens on one of these, and other nodes send it their part of a listing there. */
  static final List<Port> CLI =
      IntStream.rangeClosed(35672, 35682)
          .mapToObj(number -> new Port("cli-" + number, number))
          .toList();

  private static final Port PROMETHEUS = new Port("prometheus", 15692);
  private static final Port MQTT = new Port("mqtt", 1883);
  private static final Port STOMP = new Port("stomp", 61613);
  private static final Port STREAM = new Port("stream", 5552);
  private static final Map<String, List<Port>> OF_PLUGIN =
      Map.of(
          "rabbitmq_mqtt", List.of(MQTT),
          "rabbitmq_web_mqtt", List.of(MQTT, new Port("web-mqtt", 15675)),
          "rabbitmq_stomp", List.of(STOMP),
          "rabbitmq_web_stomp", List.of(STOMP, new Port("web-stomp", 15674)),
          "rabbitmq_stream", List.of(STREAM),
          "rabbitmq_stream_management", List.of(STREAM));

  private Ports() {}

  static List<Port> forClients(ClusterSpec spec) {
    var ofPlugins =
        spec.plugins().stream()
            .sorted()
            .flatMap(plugin -> OF_PLUGIN.getOrDefault(plugin, List.of()).stream());
    return Stream.concat(Stream.of(AMQP, MANAGEMENT, PROMETHEUS), ofPlugins).distinct().toList();
  }
}
