package io.mirroredqueue.broker.simulation;

import io.mirroredqueue.broker.policy.Claim;
import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.Mirroring.Mode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the user has asked for: one cluster and one HaPolicy. */
final class Spec {
  int replicas;
  int revision;
  String approved;
  String policyName = "ha-m";
  Mirroring mirroring;
  boolean paced;

  Claim claim() {
    return new Claim(
        "uid",
        "ha",
        Instant.EPOCH,
        policyName,
        List.of("/"),
        "^q-",
        "queues",
        0,
        mirroring,
        null,
        Map.of(),
        paced,
        false,
        false,
        false,
        null);
  }

  void editPolicy(Clock clock) {
    var mode = clock.oneOf(List.of(Mode.ALL, Mode.EXACTLY, Mode.EXACTLY, Mode.NODES));
    var nodes =
        Stream.generate(() -> "mq-" + clock.between(0, Math.max(1, replicas) - 1))
            .limit(mode == Mode.NODES ? 3 : 0)
            .distinct()
            .toList();
    boolean automatic = clock.chance(0.4);
    boolean unsafe = clock.chance(0.25);
    paced = !automatic && clock.chance(0.4);
    mirroring =
        new Mirroring(
            mode,
            mode == Mode.EXACTLY ? clock.oneOf(List.of(1, 2, 2, 2, 3)) : 0,
            nodes,
            automatic,
            unsafe,
            unsafe && clock.chance(0.5));
  }
}
