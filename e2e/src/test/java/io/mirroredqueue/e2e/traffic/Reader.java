package io.mirroredqueue.e2e.traffic;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Reads queues to their end for a verdict. */
enum Reader {
  /** Takes the messages away. */
  DRAIN,
  /** Acknowledges nothing, so the same messages can face the next fault. */
  BROWSE;

  private static final Duration SILENCE = ofSeconds(10);

  Tally read(Amqp amqp, List<Ledger> ledgers) {
    amqp.with(
        channel -> {
          for (Ledger ledger : ledgers) {
            read(channel, ledger);
          }
        });
    return ledgers.stream().map(Ledger::tally).reduce(Tally.NONE, Tally::plus);
  }

  private void read(Channel channel, Ledger ledger) throws IOException, InterruptedException {
    int waiting = channel.queueDeclarePassive(ledger.queue()).getMessageCount();
    BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
    channel.basicConsume(
        ledger.queue(), false, (tag, delivery) -> deliveries.add(delivery), tag -> {});
    for (int read = 0; read < waiting || !ledger.complete(); read++) {
      Delivery delivery = deliveries.poll(SILENCE.toSeconds(), TimeUnit.SECONDS);
      if (delivery == null) {
        // A broken connection must not pass for lost messages.
        assertThat(channel.getCloseReason())
            .as("what ended the reading of " + ledger.queue())
            .isNull();
        return;
      }
      ledger.receive(Message.id(delivery));
      if (this == DRAIN) {
        channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
      }
    }
  }
}
