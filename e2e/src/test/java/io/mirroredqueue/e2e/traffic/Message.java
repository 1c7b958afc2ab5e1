package io.mirroredqueue.e2e.traffic;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** The suite's messages: 1 kB, persistent, mandatory, and each with an id of its own. */
final class Message {
  private static final AtomicLong IDS = new AtomicLong();
  private static final byte[] BODY = new byte[1000];

  private Message() {}

  static long nextId() {
    return IDS.incrementAndGet();
  }

  static void publish(Channel channel, String queue, long id) throws IOException {
    var properties =
        new AMQP.BasicProperties.Builder().deliveryMode(2).messageId(Long.toString(id)).build();
    channel.basicPublish("", queue, true, properties, BODY);
  }

  static long id(Delivery delivery) {
    return Long.parseLong(delivery.getProperties().getMessageId());
  }
}
