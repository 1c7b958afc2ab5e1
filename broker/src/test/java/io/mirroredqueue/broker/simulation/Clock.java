package io.mirroredqueue.broker.simulation;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** A history's time and chance. Both follow from its seed alone. */
final class Clock {
  static final Duration TICK = Duration.ofSeconds(2);

  private final SplittableRandom random;
  private long lastRead;
  int now = 1;

  Clock(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Never the same twice, so that what happens within a tick has an order too. */
  long millis() {
    lastRead = Math.max(lastRead + 1, now * TICK.toMillis());
    return lastRead;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  int after(int least, int most) {
    return now + between(least, most);
  }

  boolean reached(int tick) {
    return now >= tick;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  <T> T oneOf(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
