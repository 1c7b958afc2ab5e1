package io.mirroredqueue.e2e.chaos;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Background;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Tally;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Plays rounds of faults against one cluster, and accounts for every message after each. */
public final class Chaos {
  private static final int LONGEST_OFFSET_MILLIS = 8000;

  private final Vhost vhost;
  private final Cluster cluster;
  private final Workload workload;
  private final List<Result> results = new ArrayList<>();

  private record Result(Round round, Duration recovery, Traffic.Outcome traffic, int consents) {}

  public Chaos(Vhost vhost) {
    this.vhost = vhost;
    cluster = vhost.cluster();
    workload = Workload.start(vhost);
  }

  public void play(Round round) {
    Steps.log("-- round " + round.number() + ": " + round);
    if (!results.isEmpty()) {
      workload.resume();
    }
    var random = new Random(round.seed());
    List<Pod> victims = round.victims(cluster, random);
    var consent = new Consent(cluster);
    var clock = new Stopwatch();

    CompletableFuture<Void> faults = strike(round, victims, random);
    Wait.until(
        "the cluster is whole after " + round,
        Wait.ROLLOUT,
        () -> {
          if (round.paired()) {
            consent.giveIfAsked();
          }
          assertThat(faults.isDone()).as("the faults are over").isTrue();
          cluster.assertMembers();
          vhost.assertCopies();
          cluster.resource().status().assertCurrent(Status::assertReady);
        });
    faults.join();
    Duration recovery = clock.elapsed();
    awaitLiveOperator();
    vhost.awaitCopies(Wait.RECOVERY);

    var result = new Result(round, recovery, workload.account(consent::covers), consent.count());
    results.add(result);
    Steps.figure("round " + round.number() + ", " + round, describe(List.of(result)));
  }

  public void summarise(long seed) {
    results.stream()
        .collect(
            Collectors.groupingBy(
                result -> result.round().paired() ? "pairs" : result.round().toString(),
                TreeMap::new,
                Collectors.toList()))
        .forEach(
            (kind, group) ->
                Steps.figure(group.size() + " x " + kind + ", at worst", describe(group)));
    Steps.figure("rounds passed with seed " + seed, results.size());
  }

  private CompletableFuture<Void> strike(Round round, List<Pod> victims, Random random) {
    var strikes = new CompletableFuture<?>[victims.size()];
    for (int i = 0; i < strikes.length; i++) {
      Fault fault = round.faults().get(i);
      Pod victim = victims.get(i);
      Duration offset = ofMillis(i == 0 ? 0 : random.nextInt(LONGEST_OFFSET_MILLIS));
      int scaledUp = 4 + random.nextInt(2);
      strikes[i] =
          Background.once(
              () -> {
                Wait.sleep(offset);
                fault.strike(cluster, victim, scaledUp);
              });
    }
    return CompletableFuture.allOf(strikes);
  }

  /** A dead operator leaves Ready standing, so it must be seen to answer a harmless change. */
  private void awaitLiveOperator() {
    int current = cluster.resource().get().at("/spec/sync/maxConcurrent").asInt(2);
    cluster.resource().edit("sync: {maxConcurrent: " + (current == 2 ? 3 : 2) + "}");
    cluster.resource().awaitReady(Wait.RECOVERY);
  }

  private static String describe(List<Result> group) {
    Tally tally =
        group.stream().map(result -> result.traffic().tally()).reduce(Tally.NONE, Tally::plus);
    return "whole after %s, publish stall %s; %d confirmed, %d duplicates, %d consents"
        .formatted(
            longest(group, Result::recovery),
            longest(group, result -> result.traffic().stall().length()),
            tally.confirmed(),
            tally.duplicates(),
            group.stream().mapToInt(Result::consents).sum());
  }

  private static String longest(List<Result> group, Function<Result, Duration> measure) {
    return Stopwatch.format(Collections.max(group.stream().map(measure).toList()));
  }
}
