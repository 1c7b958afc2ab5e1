package io.mirroredqueue.e2e.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Confirmed messages that nobody consumes. They are what a bad promotion loses. */
public final class Backlog {
  private final Amqp amqp;
  private final Map<String, Ledger> ledgers = new TreeMap<>();

  public Backlog(Amqp amqp) {
    this.amqp = amqp;
  }

  public void fill(List<String> queues, int each) {
    amqp.with(
        channel -> {
          var returned = new AtomicInteger();
          channel.addReturnListener(message -> returned.incrementAndGet());
          channel.confirmSelect();
          for (String queue : queues) {
            Ledger ledger = ledgers.computeIfAbsent(queue, Ledger::new);
            for (int i = 0; i < each; i++) {
              long id = Message.nextId();
              Message.publish(channel, queue, id);
              ledger.confirm(id);
            }
          }
          channel.waitForConfirmsOrDie(Wait.RECOVERY.toMillis());
          assertThat(returned).as("unroutable messages").hasValue(0);
        });
    Steps.log("filled " + queues.size() + " queues with " + each + " messages each");
  }

  /** Stops expecting the messages of queues that a user gave up, and returns those queues. */
  public List<String> writeOff(Predicate<String> givenUp) {
    List<String> queues = ledgers.keySet().stream().filter(givenUp).toList();
    queues.forEach(ledgers::remove);
    return queues;
  }

  /** Finds every id in its queue, and leaves it there. */
  public Tally verify() {
    assertThat(ledgers).as("backlogs to verify").isNotEmpty();
    Tally tally = Reader.BROWSE.read(amqp, ledgers.values().stream().map(Ledger::unread).toList());
    tally.assertNothingLost("the backlog");
    return tally;
  }

  List<Ledger> handOver() {
    List<Ledger> all = List.copyOf(ledgers.values());
    ledgers.clear();
    return all;
  }
}
