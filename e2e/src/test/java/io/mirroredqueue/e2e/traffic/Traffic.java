package io.mirroredqueue.e2e.traffic;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A publisher and a consumer at work. Every other queue is left unconsumed until the verdict,
 * because a message that is consumed at once can hardly be lost.
 */
public final class Traffic {
  private final Amqp amqp;
  private final List<Ledger> ledgers;
  private final List<Ledger> consumed;
  private final Publisher publisher;
  private final Subscriber subscriber;

  /** What the traffic went through. */
  public record Outcome(Tally tally, Stall stall) {}

  public Traffic(Amqp amqp, List<String> queues) {
    this(amqp, queues.stream().map(Ledger::new));
  }

  /** Goes on behind a backlog, which counts in the verdict. */
  public Traffic(Amqp amqp, Backlog backlog) {
    this(amqp, backlog.handOver().stream());
  }

  private Traffic(Amqp amqp, Stream<Ledger> queues) {
    this.amqp = amqp;
    ledgers = queues.toList();
    consumed =
        IntStream.range(0, ledgers.size()).filter(i -> i % 2 == 0).mapToObj(ledgers::get).toList();
    subscriber = new Subscriber(amqp, consumed);
    publisher = new Publisher(amqp, ledgers);
  }

  /** Waits until every queue has confirmed, and every consumer received, a new message. */
  public void awaitFlowing() {
    long now = Message.nextId();
    Wait.until(
        "messages flow",
        ofSeconds(60),
        () -> {
          assertThat(
                  ledgers.stream().filter(ledger -> !ledger.confirmedAfter(now)).map(Ledger::queue))
              .as("queues that confirm nothing %s", publisher.trouble())
              .isEmpty();
          assertThat(
                  consumed.stream().filter(ledger -> !ledger.receivedAfter(now)).map(Ledger::queue))
              .as("queues that deliver nothing %s", subscriber.trouble())
              .isEmpty();
        });
  }

  /** Stops, drains the queues, and fails if one that is not excused lacks a confirmed id. */
  public Outcome finish(Predicate<String> excused) {
    awaitFlowing();
    Stall stall = stop();
    Steps.figure("longest publish stall", stall);
    Tally tally =
        Reader.DRAIN.read(
            amqp, ledgers.stream().filter(ledger -> !excused.test(ledger.queue())).toList());
    tally.assertNothingLost("live traffic");
    return new Outcome(tally, stall);
  }

  public Outcome finish() {
    return finish(queue -> false);
  }

  public Stall stop() {
    Stall stall = publisher.stop();
    subscriber.stop();
    return stall;
  }
}
