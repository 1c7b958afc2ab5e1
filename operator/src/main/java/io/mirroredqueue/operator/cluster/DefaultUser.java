package io.mirroredqueue.operator.cluster;

import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Makes the broker accept the login in the default user's Secret. */
final class DefaultUser {
  private static final Duration RECHECK = Duration.ofMinutes(1);

  private final Lane lane;
  private volatile @Nullable Login accepted;
  private volatile Instant checkedAt = Instant.MIN;

  DefaultUser(Lane lane) {
    this.lane = lane;
  }

  /** Returns whether the broker is known to accept the login. */
  boolean ensure(Login login, Observation observation, Snapshot snapshot, BrokerAccess access) {
    boolean known = login.equals(accepted);
    if (!known || checkedAt.plus(RECHECK).isBefore(Instant.now())) {
      lane.offer(
          observation,
          () -> {
            if (!access.as(login.user(), login.password()).canLogIn()) {
              access.call(broker -> create(broker, login, snapshot));
            }
            accepted = login;
            checkedAt = Instant.now();
          });
    }
    return known;
  }

  /** The broker may come back as a new, empty cluster. */
  void forget() {
    accepted = null;
  }

  /** The password comes last, so that a login which works has its permissions too. */
  private static void create(ManagementClient broker, Login login, Snapshot snapshot)
      throws IOException {
    if (snapshot.vhosts().contains("/")) {
      broker.putAdministrator(login.user(), SecretText.random());
      broker.grantAll(login.user(), "/");
    }
    broker.putAdministrator(login.user(), login.password());
  }
}
