package io.mirroredqueue.operator.cluster;

import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the broker accept the default user's login, and no former one. */
final class DefaultUser {
  private static final Duration RECHECK = Duration.ofMinutes(1);
  private static final String NOTE = "default-user";

  private final Lane lane;
  private volatile @Nullable Login accepted;
  private volatile Instant checkedAt = Instant.MIN;

  DefaultUser(Lane lane) {
    this.lane = lane;
  }

  /** Returns what keeps the broker from being known to accept the login. */
  Optional<Progress> ensure(Login login, Observation observation, BrokerAccess access) {
    boolean known = login.equals(accepted);
    if (!known || checkedAt.plus(RECHECK).isBefore(Instant.now())) {
      lane.offer(
          observation,
          () -> {
            access.call(broker -> apply(broker, login, access));
            accepted = login;
            checkedAt = Instant.now();
          });
    }
    return known
        ? Optional.empty()
        : Optional.of(
            lane.failure()
                .map(
                    failure ->
                        new Progress(
                            Progress.Reason.Retrying, "Cannot set the default user: " + failure))
                .orElse(new Progress(Progress.Reason.Configuring, "Checking the default user")));
  }

  /** The broker may come back as a new, empty cluster. */
  void forget() {
    accepted = null;
  }

  /** The note comes last, so that a new user whose set-up was cut short is set up again. */
  private static void apply(ManagementClient broker, Login login, BrokerAccess access)
      throws IOException {
    var former = broker.note(NOTE, String.class);
    boolean sameUser = former.equals(Optional.of(login.user()));
    if (sameUser && access.as(login.user(), login.password()).canLogIn()) {
      return;
    }
    broker.putAdministrator(login.user(), login.password());
    if (access.snapshot().vhosts().contains("/")) {
      broker.grantAll(login.user(), "/");
    }
    if (!sameUser) {
      if (former.isPresent()) {
        broker.deleteUser(former.get());
      }
      broker.putNote(NOTE, login.user());
    }
  }
}
