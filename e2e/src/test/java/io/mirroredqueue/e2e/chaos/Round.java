package io.mirroredqueue.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Placement;
import io.mirroredqueue.e2e.kube.Pods;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** One fault, or two that overlap, with the seed of its remaining choices. */
public record Round(int number, List<Fault> faults, long seed) {
  /** Deals from a shuffled deck, so that every kind occurs once before any occurs again. */
  public static List<Round> draw(long seed, int singles, int pairs) {
    var random = new Random(seed);
    List<Fault> kinds = List.of(Fault.values());
    List<Fault> deck = new ArrayList<>();
    List<Round> rounds = new ArrayList<>();
    for (int number = 1; number <= singles + pairs; number++) {
      if (deck.isEmpty()) {
        deck.addAll(kinds);
        Collections.shuffle(deck, random);
      }
      Fault first = deck.remove(0);
      List<Fault> faults =
          number <= singles
              ? List.of(first)
              : List.of(first, kinds.get(random.nextInt(kinds.size())));
      rounds.add(new Round(number, faults, random.nextLong()));
    }
    return rounds;
  }

  boolean paired() {
    return faults.size() > 1;
  }

  /** Chooses a pod for each fault. */
  List<Pod> victims(Cluster cluster, Random random) {
    var placement = new Placement(cluster);
    if (paired() || faults.get(0).hitsHost()) {
      placement.spread();
    }
    List<Pod> pods =
        new ArrayList<>(
            !paired() && faults.get(0).hitsHost() ? placement.alone() : cluster.pods().list());
    if (paired() && faults.contains(Fault.SCALING)) {
      // A pod that the scale-down removes might be gone before its fault strikes.
      pods.removeIf(pod -> !Pods.name(pod).matches(".*-[012]"));
    }
    assertThat(pods.size())
        .as("pods that %s can strike", this)
        .isGreaterThanOrEqualTo(faults.size());
    Collections.shuffle(pods, random);
    Pod first = pods.remove(0);
    if (!paired()) {
      return List.of(first);
    }
    // A pod on a host that is cut off cannot be reached to be killed.
    return List.of(
        first,
        pods.stream()
            .filter(pod -> !Pods.host(pod).equals(Pods.host(first)))
            .findFirst()
            .orElse(pods.get(0)));
  }

  @Override
  public String toString() {
    return faults.stream().map(Fault::name).collect(Collectors.joining(" + "));
  }
}
