package io.mirroredqueue.e2e.run;

import static java.time.Duration.ofMinutes;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A step that repeats on its own thread until it is stopped, or for 15 minutes at most. */
public final class Background {
  private static final Duration LONGEST = ofMinutes(15);

  private final CompletableFuture<Void> loop;
  private volatile boolean stopped;

  public Background(Duration pause, Runnable step) {
    var clock = new Stopwatch();
    loop =
        once(
            () -> {
              while (!stopped && !clock.passed(LONGEST)) {
                step.run();
                Wait.sleep(pause);
              }
            });
  }

  /** Runs a task on a thread of its own: the common pool may have only one. */
  public static CompletableFuture<Void> once(Runnable task) {
    return CompletableFuture.runAsync(
        task,
        runnable -> {
          var thread = new Thread(runnable);
          thread.setDaemon(true);
          thread.start();
        });
  }

  /** Lets the current step finish, and throws what a step threw. */
  public void stop() {
    stopped = true;
    loop.join();
  }
}
