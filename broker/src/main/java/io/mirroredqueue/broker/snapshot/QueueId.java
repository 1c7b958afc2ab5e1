package io.mirroredqueue.broker.snapshot;

import io.mirroredqueue.broker.Wording;
import java.util.Comparator;

public record QueueId(String vhost, String name) implements Comparable<QueueId> {
  private static final Comparator<QueueId> ORDER =
      Comparator.comparing(QueueId::vhost).thenComparing(QueueId::name);

  public QueueId {
    vhost = vhost.intern();
  }

  @Override
  public int compareTo(QueueId other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return Wording.printable(vhost.equals("/") ? name : name + " (vhost " + vhost + ")");
  }
}
