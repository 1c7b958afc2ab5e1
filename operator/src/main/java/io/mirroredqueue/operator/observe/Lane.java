package io.mirroredqueue.operator.observe;

import io.mirroredqueue.broker.Wording;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one kind of a cluster's broker calls off the reconcile thread, one batch at a time, and only
 * for a decision that has seen the result of the batch before.
 */
public final class Lane {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);
  private static final Duration FRESH = Duration.ofSeconds(2);
  private static final Duration BACK_OFF = Duration.ofSeconds(2);

  @FunctionalInterface
  public interface Calls {
    void make() throws IOException;
  }

  private final String name;
  private final ClusterObserver observer;
  private final ExecutorService threads;
  private final AtomicBoolean busy = new AtomicBoolean();
  private volatile long staleUpTo;
  private volatile @Nullable String failure;

  public Lane(String name, ClusterObserver observer, ExecutorService threads) {
    this.name = name;
    this.observer = observer;
    this.threads = threads;
  }

  /** If the calls are not made now, another reconcile follows with a newer observation. */
  public void offer(Observation basis, Calls calls) {
    if (busy.get()) {
      return;
    }
    if (basis.round() <= staleUpTo || basis.at().plus(FRESH).isBefore(Instant.now())) {
      observer.refresh();
      return;
    }
    busy.set(true);
    threads.execute(() -> run(calls));
  }

  /** What has been observed so far is too old to act on. */
  public void distrust() {
    staleUpTo = observer.refresh();
  }

  /** There is nothing to do, so an earlier failure no longer matters. */
  public void idle() {
    failure = null;
  }

  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  private void run(Calls calls) {
    try {
      calls.make();
      failure = null;
    } catch (IOException | RuntimeException e) {
      var message = Wording.printable(String.valueOf(e.getMessage()));
      if (!message.equals(failure)) {
        LOG.warn("{}: {}", name, message);
      }
      failure = message;
      LockSupport.parkNanos(BACK_OFF.toNanos());
    } finally {
      staleUpTo = observer.refresh();
      busy.set(false);
      // Again, in case the round above ended while the lane still looked busy.
      observer.refresh();
    }
  }
}
