package io.mirroredqueue.agent;

import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.membership.Ledger;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps the ledger on the volume current, for as long as the node is in a working majority. */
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
    update();
    frozen = true;
  }

  private synchronized void update() {
    var local = bridge.local().filter(Bridge.Local::inMajority).orElse(null);
    if (frozen || local == null) {
      return;
    }
    try {
      if (!volume.identity().database().equals(local.database())
          || (!local.equals(recorded) && !record(local))) {
        return;
      }
      recorded = local;
      volume.confirmLedger();
    } catch (IOException e) {
      Log.say("cannot update the ledger: " + e.getMessage());
    }
  }

  private boolean record(Bridge.Local local) throws IOException {
    var snapshot = bridge.snapshot();
    // A booting peer's queues are about to count again, without any change to the database.
    if (!snapshot.agreed() || !snapshot.running().containsAll(local.sees())) {
      return false;
    }
    var ledger = Ledger.of(snapshot);
    var next = Json.digest(ledger);
    if (!next.equals(digest) || volume.lastInCluster() == 0) {
      volume.save(ledger);
      digest = next;
    }
    return true;
  }
}
