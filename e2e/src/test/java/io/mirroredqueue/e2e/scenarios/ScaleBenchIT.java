package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.bench.Clock;
import io.mirroredqueue.e2e.bench.Jvm;
import io.mirroredqueue.e2e.bench.Results;
import io.mirroredqueue.e2e.bench.StandIns;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Options;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The product's own cost. Each takes {@code --size}; try a tenth of the default too. */
@Scenarios
@Order(31)
class ScaleBenchIT {
  private static final Duration POLL = Duration.ofMillis(20);

  private final Results results = new Results();

  @AfterEach
  void print() {
    results.print();
  }

  @Test
  @Tag("bench-queues")
  @Tag(Selection.LONG)
  void manyQueuesAndPolicies(Bench bench) {
    int size = Options.number("size", 10_000);
    String subject = size + " queues";
    Cluster cluster =
        bench
            .ownCluster()
            .create("resources: {limits: {memory: 6Gi}, requests: {memory: 1Gi, cpu: 250m}}")
            .awaitWhole();
    Vhost vhost = bench.vhost();
    List<Resource> policies =
        IntStream.range(0, size / 50)
            .mapToObj(
                i -> vhost.policy("p" + i, "pattern: '^team" + i + "\\.', mode: exactly, count: 2"))
            .toList();
    policies.forEach(Resource::awaitReady);
    // Unobserved, which is faster, and gives the footprint of an operator that has seen nothing
    // else.
    bench.stopOperator();
    IntStream.range(0, policies.size()).forEach(i -> vhost.declare("team" + i, 50));
    Operator.start();
    cluster
        .resource()
        .await(
            "has every queue whole",
            Wait.ROLLOUT,
            status -> assertThat(status.at("synced").asText()).isEqualTo(size + "/" + size));
    Wait.sleep(Duration.ofSeconds(10));

    footprint(cluster, subject);
    results.add("Operator's resident MiB at rest", subject, Jvm.operator().mebibytes("VmRSS"));
    for (int run = 1; run <= 3; run++) {
      policyLatency(vhost, policies.get(run % policies.size()), run, subject);
    }
    plugin(cluster, subject);
    Resource plan = vhost.migration("plan", "pattern: ''");
    results.add("A QueueMigration's plan", subject, Clock.of(() -> plan.awaitReady(Wait.RECOVERY)));
    results.add(
        "Largest status, kB",
        subject,
        Stream.of(cluster.resource(), plan, policies.get(0))
                .mapToInt(resource -> resource.get().path("status").toString().length())
                .max()
                .orElseThrow()
            / 1000.0);
    plan.delete();

    // The broker replaces a few empty mirrors before anything can show them missing. These it
    // cannot.
    policies.get(0).edit("count: 3");
    policies.get(0).awaitReady(Wait.RECOVERY);
    cluster.resource().awaitReady(Wait.RECOVERY);
    Wait.sleep(Wait.ONE_POLL.multipliedBy(2));
    results.add(
        "A lost pod's mirrors in kubectl get, s",
        subject,
        Clock.until(
            () -> cluster.pods().exec("orders-2", "pkill", "-9", "beam.smp"),
            Duration.ofMillis(100),
            Wait.RECOVERY,
            () -> cluster.resource().status().at("queues/synchronised").asInt(size) < size));
    List<String> restart =
        List.of("mq", "restart", "orders", "--no-wait", "-n", cluster.namespace().name());
    results.add(
        "kubectl mq restart --no-wait, while a node boots",
        subject,
        Clock.of(() -> Kube.attempt("", restart).succeeded()));
    results.add("Operator's peak resident MiB", subject, Jvm.operator().mebibytes("VmHWM"));
    assertThat(Operator.pods().get(0).getStatus().getContainerStatuses().get(0).getRestartCount())
        .as("the operator's restarts")
        .isZero();
    // With this many queues, stopping in good order takes over a minute.
    cluster.namespace().kubectl("delete", "mqc", "orders", "--cascade=background");
    cluster.namespace().kubectl("delete", "pods", "--all", "--grace-period=1");
  }

  private void footprint(Cluster cluster, String subject) {
    List<Jvm> agents = Jvm.running("agent.jar");
    List<Duration> before = agents.stream().map(Jvm::cpu).toList();
    Wait.sleep(Duration.ofSeconds(10));
    for (int i = 0; i < agents.size(); i++) {
      results.add(
          "Agent's % of a core",
          subject, agents.get(i).cpu().minus(before.get(i)).toMillis() / 100.0);
      results.add("Agent's resident MiB", subject, agents.get(i).mebibytes("VmRSS"));
    }
    // The idle queues' own use of the CPU would drown a comparison with and without the operator.
    String micros =
        cluster
            .ctl()
            .eval(
                "[Tag | _] = mq_snapshot:tagged(<<>>), element(1, timer:tc(fun() -> [mq_snapshot:tagged(Tag) || _ <- lists:seq(1, 10)] end)).");
    results.add(
        "Observing every 5 s, % of a core", subject, Long.parseLong(micros) / 10.0 / 50_000);
  }

  private void policyLatency(Vhost vhost, Resource policy, int run, String subject) {
    Management api = vhost.cluster().api();
    String path = Management.path("policies", vhost.name(), policy.name());
    BooleanSupplier inForce =
        () -> api.get(path).at("/definition/max-length").asInt() == 1000 + run;
    policy.edit("definition: {max-length: " + (1000 + run) + "}");
    results.add(
        "A policy edit in the broker, s",
        subject,
        Clock.until(() -> {}, POLL, Wait.RECOVERY, inForce));
    policy.awaitReady(Wait.RECOVERY);
    Wait.sleep(Wait.ONE_POLL);
    Duration brokersOwn =
        Clock.of(
            () ->
                api.put(
                    path,
                    "pattern: '^team"
                        + policy.name().substring(1)
                        + "\\.', definition: {ha-mode: exactly, ha-params: 2}"));
    results.add("The broker's own time for an edit", subject, brokersOwn);
    results.add(
        "Drift repaired after that, s",
        subject,
        Clock.until(() -> {}, POLL, Wait.RECOVERY, inForce));
    policy.awaitReady(Wait.RECOVERY);
    vhost.cluster().resource().awaitReady(Wait.RECOVERY);
    // A policy is listed before the broker has applied it, and the next edit would wait for that.
    Wait.sleep(brokersOwn.multipliedBy(2));
  }

  private void plugin(Cluster cluster, String subject) {
    String namespace = cluster.namespace().name();
    Function<String, Command> run =
        verb -> Kube.attempt("", List.of("mq", verb, "orders", "-n", namespace));
    String export =
        run.apply("export").succeeded(); // The first run of a kind also archives its classes.
    Runnable importing =
        () -> Kube.attempt(export, List.of("mq", "import", "-", "--cluster", "orders")).succeeded();
    importing.run();
    for (int i = 0; i < 3; i++) {
      for (String verb : List.of("status", "queues", "sync", "export", "plan")) {
        results.add(
            "kubectl mq " + verb,
            subject,
            Clock.of(() -> assertThat(run.apply(verb).exitCode()).as(verb).isIn(0, 3)));
      }
      results.add("kubectl mq import", subject, Clock.of(importing));
    }
  }

  @Test
  @Tag("bench-clusters")
  @Tag(Selection.LONG)
  void manyClustersSomeOfThemFrozen(Bench bench) throws IOException {
    Lab.required("to reach this machine from a pod");
    int size = Options.number("size", 100);
    Namespace namespace = bench.ownCluster().namespace();
    List<String> names = IntStream.range(0, size).mapToObj(i -> "c" + i).toList();
    try (var standIns = new StandIns()) {
      for (String name : names) {
        Resource.cluster(namespace, name)
            .apply(Json.fields("replicas: 1, pod: {nodeSelector: {nowhere: 'true'}}"));
        Resource.policy(namespace, name)
            .apply(Json.fields("clusterRef: {name: " + name + "}, pattern: x, mode: all"));
      }
      names.forEach(
          name ->
              Wait.quietlyUntil(
                  name + " has a pod", Wait.RECOVERY, () -> standIns.adopt(namespace, name)));
      names.forEach(
          name ->
              Wait.quietlyUntil(
                  name + " is ready",
                  Wait.RECOVERY,
                  () -> Resource.policy(namespace, name).status().assertReady()));
      for (int priority = 1; priority <= 2; priority++) {
        int wanted = priority;
        Wait.sleep(Duration.ofSeconds(12));
        for (String name : names.subList(size / 10, Math.min(size, size / 10 + 15))) {
          namespace.patch("hapolicy/" + name, "spec: {priority: " + wanted + "}");
          results.add(
              "A policy edit in the broker, ms",
              wanted == 1 ? size + " clusters" : size / 10 + " of them frozen",
              1000
                  * Clock.until(
                      () -> {},
                      Duration.ofMillis(2),
                      Wait.REACTION,
                      () -> standIns.hasPriority(name, wanted)));
        }
        names.subList(0, size / 10).forEach(standIns::freeze);
      }
      results.add(
          "Operator's peak resident MiB", size + " clusters", Jvm.operator().mebibytes("VmHWM"));
      for (int run = 0; run < 3; run++) {
        results.add("Operator's start until ready", size + " clusters", restartOperator());
      }
    }
  }

  /** From the JVM's start until /readyz agrees, which the kubelet learns up to a probe later. */
  private static Duration restartOperator() {
    Operator.stop();
    Operator.NAMESPACE.kubectl("scale", Operator.DEPLOYMENT, "--replicas=1");
    Clock.until(() -> {}, POLL, Wait.RECOVERY, () -> !Jvm.running("operator.jar").isEmpty());
    String pid = Long.toString(Jvm.operator().process().pid());
    List<String> probe =
        List.of(
            "nsenter",
            "--net",
            "--target",
            pid,
            "curl",
            "--silent",
            "--fail",
            "--noproxy",
            "*",
            "http://127.0.0.1:8080/readyz");
    Duration taken =
        Clock.of(
            () ->
                Clock.until(
                    () -> {},
                    Duration.ofMillis(100),
                    Wait.RECOVERY,
                    () -> Command.run(probe, "").exitCode() == 0));
    Operator.start();
    return taken;
  }
}
