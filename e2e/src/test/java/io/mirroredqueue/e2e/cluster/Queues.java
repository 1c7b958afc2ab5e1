package io.mirroredqueue.e2e.cluster;

import io.mirroredqueue.e2e.broker.Copies;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.traffic.Backlog;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A group of durable queues that a scenario expects the same of. */
public final class Queues {
  private final List<String> names;
  private final Backlog backlog;
  private Wanted wanted = Wanted.unmirrored();

  Queues(List<String> names, Backlog backlog) {
    this.names = names;
    this.backlog = backlog;
  }

  public List<String> names() {
    return names;
  }

  public String first() {
    return names.get(0);
  }

  public Queues fill(int each) {
    backlog.fill(names, each);
    return this;
  }

  public Queues want(Wanted wanted) {
    this.wanted = wanted;
    return this;
  }

  /** Describes each queue of the group that is not as wanted. */
  Stream<String> faults(Map<String, Copies> listing, List<String> pods) {
    return names.stream()
        .filter(name -> !listing.containsKey(name) || !wanted.metBy(listing.get(name), pods))
        .map(
            name ->
                "\n"
                    + name
                    + " should have "
                    + wanted.description()
                    + " but is "
                    + Objects.toString(listing.get(name), "absent"));
  }
}
