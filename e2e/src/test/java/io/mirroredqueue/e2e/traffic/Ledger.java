package io.mirroredqueue.e2e.traffic;

import java.util.List;
import java.util.TreeSet;

/** Which ids the broker confirmed for a queue, and how often each came out again. */
final class Ledger {
  private final String queue;
  private final TreeSet<Long> confirmed = new TreeSet<>();
  private final TreeSet<Long> received = new TreeSet<>();
  private int duplicates;
  private int overtaken;

  Ledger(String queue) {
    this.queue = queue;
  }

  String queue() {
    return queue;
  }

  synchronized void confirm(long id) {
    confirmed.add(id);
  }

  synchronized void receive(long id) {
    if (!received.add(id)) {
      duplicates++;
    } else if (id < received.last()) {
      overtaken++;
    }
  }

  synchronized boolean confirmedAfter(long id) {
    return confirmed.higher(id) != null;
  }

  synchronized boolean receivedAfter(long id) {
    return received.higher(id) != null;
  }

  synchronized boolean complete() {
    return received.size() >= confirmed.size() && received.containsAll(confirmed);
  }

  synchronized Tally tally() {
    List<Long> missing = confirmed.stream().filter(id -> !received.contains(id)).toList();
    List<String> losses =
        missing.isEmpty()
            ? List.of()
            : List.of(
                "%s lacks %d of %d, ids %d to %d"
                    .formatted(
                        queue,
                        missing.size(),
                        confirmed.size(),
                        missing.get(0),
                        missing.get(missing.size() - 1)));
    return new Tally(confirmed.size(), duplicates, overtaken, losses);
  }

  /** Returns a ledger of the same confirms, with nothing received yet. */
  synchronized Ledger unread() {
    var copy = new Ledger(queue);
    confirmed.forEach(copy::confirm);
    return copy;
  }
}
