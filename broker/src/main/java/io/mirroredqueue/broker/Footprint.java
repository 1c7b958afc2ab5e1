package io.mirroredqueue.broker;

import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The serial collector lets its old generation grow with garbage up to the heap's limit, and gives
 * memory back only in a full collection. This asks for one whenever the heap has grown.
 */
public final class Footprint {
  private static final long SLACK = 6L << 20;

  private Footprint() {}

  public static void keepSmall() {
    var resting = new AtomicLong();
    var runtime = Runtime.getRuntime();
    var unused =
        Executors.newSingleThreadScheduledExecutor(
                task -> {
                  var thread = new Thread(task, "footprint");
                  thread.setDaemon(true);
                  return thread;
                })
            .scheduleWithFixedDelay(
                () -> {
                  // The mark sinks, so that one taken amid work is renewed within a minute.
                  if (runtime.totalMemory() > resting.addAndGet(-SLACK / 60) + SLACK) {
                    System.gc();
                    resting.set(runtime.totalMemory());
                  }
                },
                5,
                1,
                TimeUnit.SECONDS);
  }
}
