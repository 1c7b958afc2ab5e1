package io.mirroredqueue.e2e.traffic;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.rabbitmq.client.Channel;
import io.mirroredqueue.e2e.run.Background;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Publishes to its queues in turn, up to 50 a second, repeating each id until it is confirmed. */
final class Publisher {
  private static final Duration CONFIRM_TIMEOUT = ofSeconds(2);

  private final Amqp amqp;
  private final List<Ledger> ledgers;
  private final AtomicBoolean returned = new AtomicBoolean();
  private final Background loop;
  private Channel channel;
  private int turn;
  private long id = Message.nextId();
  private Stopwatch sinceConfirm = new Stopwatch();
  private Stall longest = new Stall(Duration.ZERO, Instant.now(), "", "");
  private volatile String trouble = "";

  Publisher(Amqp amqp, List<Ledger> ledgers) {
    this.amqp = amqp;
    this.ledgers = ledgers;
    loop = new Background(ofMillis(20), this::publishOne);
  }

  String trouble() {
    return trouble;
  }

  /** Stops, and returns the longest wait for a confirm, an unfinished one included. */
  Stall stop() {
    loop.stop();
    noteStall();
    Amqp.hangUp(channel);
    return longest;
  }

  private void publishOne() {
    try {
      if (channel == null) {
        channel = amqp.open(CONFIRM_TIMEOUT);
        channel.addReturnListener(message -> returned.set(true));
        channel.confirmSelect();
      }
      returned.set(false);
      Message.publish(channel, current().queue(), id);
      // The broker also confirms a message that it has returned as unroutable.
      if (channel.waitForConfirms(CONFIRM_TIMEOUT.toMillis()) && !returned.get()) {
        advance();
      } else {
        trouble = returned.get() ? "returned as unroutable" : "nacked";
      }
    } catch (IOException | TimeoutException | RuntimeException e) {
      trouble = e.toString();
      Amqp.hangUp(channel);
      channel = null;
      Wait.sleep(ofMillis(100));
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  private void advance() {
    current().confirm(id);
    noteStall();
    sinceConfirm = new Stopwatch();
    trouble = "";
    id = Message.nextId();
    turn++;
  }

  private void noteStall() {
    if (sinceConfirm.passed(longest.length())) {
      longest = new Stall(sinceConfirm.elapsed(), Instant.now(), current().queue(), trouble);
    }
  }

  private Ledger current() {
    return ledgers.get(turn % ledgers.size());
  }
}
