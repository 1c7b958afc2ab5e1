package io.mirroredqueue.operator.cluster;

import io.mirroredqueue.broker.definitions.Definitions;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import io.mirroredqueue.operator.status.Events;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster's spec wants inside the broker, besides policies: its user and its definitions.
 */
final class BrokerSetup {
  private final Inputs inputs;
  private final DefaultUser defaultUser;
  private final DefinitionsLoader loader;
  private Map<String, ByteBuffer> parsedFiles = Map.of();
  private @Nullable Definitions definitions;

  BrokerSetup(Inputs inputs, Events events, Function<String, Lane> lanes) {
    this.inputs = inputs;
    defaultUser = new DefaultUser(lanes.apply("default user"));
    loader = new DefinitionsLoader(lanes.apply("definitions"), events);
  }

  /** Returns what is still to be done, or what prevents it. */
  Optional<Progress> reconcile(
      Cached cached,
      Login login,
      ClusterFacts facts,
      Observation observation,
      Optional<BrokerAccess> access) {
    var snapshot = facts.snapshot();
    boolean allRun = snapshot != null && snapshot.staying().containsAll(facts.wanted());
    if (snapshot == null) {
      defaultUser.forget();
    }
    if (!allRun) {
      loader.forget(snapshot == null);
    }
    try {
      read(cached);
    } catch (Obstacle e) {
      access.ifPresent(broker -> defaultUser.ensure(login, observation, broker));
      return Optional.of(e.step().progress());
    }
    var files = definitions;
    // Only with every node there do imported queues get their replicas and spread their leaders.
    return access.flatMap(
        broker ->
            defaultUser
                .ensure(login, observation, broker)
                .or(
                    () ->
                        files != null && allRun
                            ? loader.ensure(cached, files, login, observation, broker)
                            : Optional.empty()));
  }

  List<String> warnings(Cached cached) {
    return definitions == null ? List.of() : loader.warnings(cached, definitions);
  }

  private void read(Cached cached) throws Obstacle {
    var files = inputs.definitions(cached);
    var comparable =
        files.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, file -> ByteBuffer.wrap(file.getValue())));
    if (!comparable.equals(parsedFiles)) {
      try {
        definitions = files.isEmpty() ? null : Definitions.of(files);
        parsedFiles = comparable;
      } catch (Definitions.Unreadable e) {
        throw new Obstacle(Progress.Reason.InvalidInput, "spec.definitions: " + e.getMessage());
      }
    }
  }
}
