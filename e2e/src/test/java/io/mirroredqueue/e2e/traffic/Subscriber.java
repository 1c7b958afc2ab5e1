package io.mirroredqueue.e2e.traffic;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.rabbitmq.client.Channel;
import io.mirroredqueue.e2e.run.Background;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** A consumer with manual acknowledgements, which reconnects when it is cut off or cancelled. */
final class Subscriber {
  private final Amqp amqp;
  private final List<Ledger> ledgers;
  private final Background loop;
  private Channel channel;
  private volatile boolean cancelled;
  private volatile String trouble = "";

  Subscriber(Amqp amqp, List<Ledger> ledgers) {
    this.amqp = amqp;
    this.ledgers = ledgers;
    loop = new Background(ofMillis(250), this::stayConnected);
  }

  String trouble() {
    return trouble;
  }

  void stop() {
    loop.stop();
    Amqp.hangUp(channel);
  }

  private void stayConnected() {
    if (channel != null && channel.isOpen() && !cancelled) {
      return;
    }
    Amqp.hangUp(channel);
    cancelled = false;
    try {
      channel = amqp.open(ofSeconds(4));
      channel.basicQos(50);
      for (Ledger ledger : ledgers) {
        subscribe(channel, ledger);
      }
      trouble = "";
    } catch (IOException | TimeoutException | RuntimeException e) {
      trouble = e.toString();
      cancelled = true;
    }
  }

  private void subscribe(Channel on, Ledger ledger) throws IOException {
    on.basicConsume(
        ledger.queue(),
        false,
        (tag, delivery) -> {
          ledger.receive(Message.id(delivery));
          on.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
        },
        tag -> cancelled = true);
  }
}
