package io.mirroredqueue.e2e.bench;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MessageProperties;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Amqp;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Confirmed, persistent 1 kB messages through one queue, with a consumer that acknowledges them.
 */
public final class Throughput {
  private static final Duration LENGTH = Duration.ofSeconds(4);
  private static final int UNCONFIRMED = 500;
  private static final int BYTES = 1000;

  private Throughput() {}

  public static double perSecond(Amqp amqp, Map<String, Object> arguments) {
    var rate = new AtomicReference<Double>();
    amqp.with(
        channel -> {
          channel.queueDeclare("throughput", true, false, false, arguments);
          Channel consumer = channel.getConnection().createChannel();
          consumer.basicQos(UNCONFIRMED);
          consumer.basicConsume(
              "throughput",
              false,
              (tag, delivery) -> consumer.basicAck(delivery.getEnvelope().getDeliveryTag(), false),
              tag -> {});
          channel.confirmSelect();
          var clock = new Stopwatch();
          long sent = 0;
          for (; !clock.passed(LENGTH); sent += UNCONFIRMED) {
            publish(channel, "throughput", UNCONFIRMED, BYTES);
          }
          rate.set(sent * 1000.0 / clock.elapsed().toMillis());
          channel.queueDelete("throughput");
        });
    return rate.get();
  }

  /** Fills a queue, keeping no record of what it holds. */
  public static void fill(Amqp amqp, String queue, int messages) {
    fill(amqp, queue, messages, BYTES);
  }

  public static void fill(Amqp amqp, String queue, int messages, int bytes) {
    int batch = 5_000_000 / bytes;
    amqp.with(
        channel -> {
          channel.confirmSelect();
          for (int left = messages; left > 0; left -= batch) {
            publish(channel, queue, Math.min(left, batch), bytes);
          }
        });
  }

  private static void publish(Channel channel, String queue, int count, int bytes)
      throws IOException, InterruptedException, TimeoutException {
    for (int i = 0; i < count; i++) {
      channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, new byte[bytes]);
    }
    channel.waitForConfirmsOrDie(Wait.RECOVERY.toMillis());
  }
}
