package io.mirroredqueue.operator.objects;

import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.crds.Conventions;
import java.util.List;
import java.util.stream.IntStream;

/** The ports that every node has. */
public final class Ports {
  public record Port(String name, int number) {}

  public static final Port AMQP = new Port("amqp", 5672);
  public static final Port AMQP_TLS = new Port("amqps", 5671);
  public static final Port MANAGEMENT = new Port("management", Conventions.MANAGEMENT_PORT);
  public static final Port MANAGEMENT_TLS = new Port("management-tls", 15671);
  static final Port PROMETHEUS = new Port("prometheus", 15692);
  static final Port AGENT = new Port("agent", NodeConfig.AGENT_PORT);
  static final List<Port> PEER =
      List.of(new Port("epmd", 4369), new Port("distribution", 25672), AGENT);

  /** rabbitmqctl listens on one of these, and other nodes send it their part of a listing there. */
  static final List<Port> CLI =
      IntStream.rangeClosed(35672, 35682)
          .mapToObj(number -> new Port("cli-" + number, number))
          .toList();

  private Ports() {}
}
