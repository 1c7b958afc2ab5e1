package io.mirroredqueue.agent;

import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.membership.Ledger;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps the ledger on the volume current, for as long as the broker runs. */
final class LedgerKeeper {
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private final DataVolume volume;
  private final Bridge bridge;
  private Bridge.@Nullable Local recorded;
  private String digest = "";
  private boolean frozen;

  LedgerKeeper(DataVolume volume, Bridge bridge) {
    this.volume = volume;
    this.bridge = bridge;
  }

  void start() {
    new Thread(
            () -> {
              while (true) {
                Pause.of(PERIOD);
                update();
              }
            },
            "ledger")
        .start();
  }

  /** Writes the last entry. What happens as the other nodes stop adds no message to any copy. */
  synchronized void freeze() {
    if (frozen) {
      return;
    }
    boolean current = update();
    frozen = true;
    try {
      if (current) {
        volume.save(volume.ledger().asLast());
      }
    } catch (IOException e) {
      Log.say("cannot seal the ledger: " + e.getMessage());
    }
  }

  /** Returns whether the ledger is current. */
  private synchronized boolean update() {
    // Also in a minority: a boot has erased the mirror copies that the old ledger names.
    var local =
        bridge.local().filter(now -> now.state() == Bridge.Local.State.RUNNING).orElse(null);
    if (frozen || local == null) {
      return false;
    }
    try {
      if (volume.identity().database().equals(local.database())
          && (local.equals(recorded) || record(local))) {
        volume.confirmLedger();
        return true;
      }
    } catch (IOException e) {
      Log.say("cannot update the ledger: " + e.getMessage());
    }
    return false;
  }

  private boolean record(Bridge.Local local) throws IOException {
    var snapshot = bridge.snapshot();
    if (!snapshot.agreed()) {
      return false;
    }
    var ledger = Ledger.of(snapshot);
    var next = Json.digest(ledger);
    if (!next.equals(digest) || volume.lastInCluster() == 0) {
      volume.save(ledger);
      digest = next;
    }
    // A booting peer's copies are about to count, without any change to the database.
    recorded = snapshot.running().containsAll(local.sees()) ? local : null;
    return true;
  }
}
