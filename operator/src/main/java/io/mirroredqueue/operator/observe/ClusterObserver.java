package io.mirroredqueue.operator.observe;

import static java.util.Objects.requireNonNull;

import io.mirroredqueue.broker.protocol.AgentClient;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls one cluster on a thread of its own, so that a frozen cluster delays no other. */
public final class ClusterObserver {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterObserver.class);
  private static final Duration SPACING = Duration.ofMillis(50);
  private static final Duration FAST = Duration.ofMillis(250);
  private static final Duration STUCK = Duration.ofSeconds(1);
  private static final Duration SETTLED = Duration.ofSeconds(5);
  private static final Duration STUCK_AFTER = Duration.ofSeconds(30);

  /** The pods' addresses by name, and the token of their agents. */
  public record Target(Map<String, String> addresses, String token) {
    @Override
    public String toString() {
      return addresses.toString();
    }
  }

  private final Endpoints endpoints;
  private final ExecutorService threads;
  private final Runnable onChange;
  private final Semaphore wakeUps = new Semaphore(0);
  private final Shortfalls shortfalls = new Shortfalls();
  private final AtomicLong rounds = new AtomicLong();
  private final AtomicBoolean owed = new AtomicBoolean();
  private volatile @Nullable Target target;
  private volatile @Nullable Observation latest;
  private volatile boolean settled;
  private volatile boolean closed;
  private AgentClient.@Nullable Tagged tagged;
  private Instant changedAt = Instant.now();

  public ClusterObserver(Endpoints endpoints, ExecutorService threads, Runnable onChange) {
    this.endpoints = endpoints;
    this.threads = threads;
    this.onChange = onChange;
  }

  /** Empty until the first round has ended. */
  public Optional<Observation> observe(Target next) {
    var previous = target;
    target = next;
    if (previous == null) {
      threads.execute(this::poll);
    } else if (!previous.equals(next)) {
      wakeUps.release();
    }
    return Optional.ofNullable(latest);
  }

  public void setSettled(boolean now) {
    if (settled && !now) {
      wakeUps.release();
    }
    settled = now;
  }

  /**
   * Looks again at once and reports even if nothing changed. Returns the last round begun before.
   */
  public long refresh() {
    long round = rounds.get();
    owed.set(true);
    wakeUps.release();
    return round;
  }

  public void close() {
    closed = true;
    wakeUps.release();
  }

  public AgentClient agent(String node) throws IOException {
    return new AgentClient(uri(node, NodeConfig.AGENT_PORT), requireNonNull(target).token());
  }

  public URI uri(String node, int port) throws IOException {
    var address = requireNonNull(target).addresses().get(node);
    if (address == null) {
      throw new IOException(node + " has no address");
    }
    return endpoints.of(address, port);
  }

  private void poll() {
    try {
      while (!closed) {
        wakeUps.drainPermits();
        var start = Instant.now();
        try {
          round();
        } catch (RuntimeException e) {
          // Unknown, and not the last good news for ever.
          LOG.error("Observing failed", e);
          latest = new Observation(rounds.get(), start, Map.of(), null, Set.of());
          onChange.run();
        }
        // At most half of the time goes to observing, however large the cluster is.
        var spent = Duration.between(start, Instant.now());
        Thread.sleep(Math.min(STUCK.toMillis(), Math.max(SPACING.toMillis(), spent.toMillis())));
        var unused =
            wakeUps.tryAcquire(interval().minus(SPACING).toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration interval() {
    var seen = latest;
    if (settled && seen != null && seen.justShort().isEmpty()) {
      return SETTLED;
    }
    return changedAt.plus(STUCK_AFTER).isBefore(Instant.now()) ? STUCK : FAST;
  }

  private void round() {
    boolean report = owed.getAndSet(false);
    long round = rounds.incrementAndGet();
    var pods = requireNonNull(target);
    var clients = new HashMap<String, AgentClient>();
    pods.addresses()
        .forEach(
            (node, address) ->
                clients.put(
                    node,
                    new AgentClient(endpoints.of(address, NodeConfig.AGENT_PORT), pods.token())));
    var agents = AgentClient.statuses(clients, threads);
    var snapshot = snapshot(agents);
    var now = Instant.now();
    var observation =
        new Observation(round, now, agents, snapshot, shortfalls.recent(snapshot, now));
    if (!observation.saysTheSameAs(latest)) {
      changedAt = now;
      report = true;
    }
    latest = observation;
    if (report) {
      onChange.run();
    }
  }

  private @Nullable Snapshot snapshot(Map<String, NodeStatus> agents) {
    for (var candidate : NodeStatus.bestConnected(agents.values())) {
      try {
        tagged = agent(candidate).snapshot(tagged);
        return tagged.snapshot();
      } catch (IOException e) {
        LOG.info("{} gave no snapshot: {}", candidate, e.getMessage());
      }
    }
    return null;
  }
}
