package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.bench.Jvm;
import io.mirroredqueue.e2e.bench.Recovery;
import io.mirroredqueue.e2e.bench.Results;
import io.mirroredqueue.e2e.bench.Subject;
import io.mirroredqueue.e2e.bench.Throughput;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.run.Options;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Options: {@code --runs} (3) or one subject's, as in {@code --tuned-runs}, {@code --slow-runs} (1)
 * for faults of hosts and of all pods, {@code --subjects}.
 */
@Scenarios
@Order(30)
class RecoveryBenchIT {

  private final int slowRuns = Options.number("slow-runs", 1);

  @Test
  @Tag("bench-recovery")
  @Tag(Selection.LONG)
  void recoveryBesideTheBaseline(Bench bench) {
    Lab.required("to cut the power");
    assertThat(Jvm.running("agent.jar"))
        .as("brokers that would share the CPU; ./dev down removes them")
        .isEmpty();
    var results = new Results();
    try {
      for (String name : Options.get("subjects").orElse("operator,baseline,tuned").split(",", -1)) {
        int runs = Options.number(name + "-runs", Options.number("runs", 3));
        Subject subject = null;
        for (int run = 0; run < runs; run++) {
          subject = Subject.named(name, bench.ownCluster());
          results.add("A new cluster, s", name, Recovery.create(subject));
        }
        measure(name, subject, runs, results);
      }
    } finally {
      results.print();
    }
  }

  private void measure(String name, Subject subject, int runs, Results results) {
    var recovery = new Recovery(subject);
    recovery.fill();
    boolean all = !name.equals("tuned"); // It differs only in the time that a pod takes to start.
    for (int run = 0; all && run < runs; run++) {
      results.add(
          "Confirmed messages a second", name, Throughput.perSecond(subject.amqp(), Map.of()));
      results.add(
          "Confirmed messages a second",
          name + ", version 2",
          Throughput.perSecond(subject.amqp(), Map.of("x-queue-version", 2)));
    }
    for (int run = 0; run < runs; run++) {
      results.add("One pod rescheduled, s", name, recovery.reschedule(run));
      results.add("Rolling restart, s", name, recovery.roll());
    }
    for (int run = 0; all && run < slowRuns; run++) {
      // First, on fresh pods: the kubelet delays a container's second restart by 10 s.
      results.add("Power cut of every node, s", name, recovery.powerCut());
      results.add("Client stall when a node dies silently", name, recovery.silentDeath());
      results.add("All pods deleted, s", name, recovery.deleteAll());
    }
    if (subject instanceof Subject.Ours) {
      recovery.assertNothingLost();
    }
  }
}
