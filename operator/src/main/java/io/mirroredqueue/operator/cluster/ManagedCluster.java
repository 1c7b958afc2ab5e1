package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Planner;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.operator.OperatorSettings;
import io.mirroredqueue.operator.metrics.ClusterMeters;
import io.mirroredqueue.operator.metrics.Metrics;
import io.mirroredqueue.operator.migration.MigrationReporter;
import io.mirroredqueue.operator.migration.Migrator;
import io.mirroredqueue.operator.observe.ClusterObserver;
import io.mirroredqueue.operator.observe.Endpoints;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import io.mirroredqueue.operator.policy.PolicyBoard;
import io.mirroredqueue.operator.policy.PolicyPusher;
import io.mirroredqueue.operator.status.Conditions;
import io.mirroredqueue.operator.status.Events;
import io.mirroredqueue.operator.status.StatusWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's reconcile: provision, observe, decide, act, report. Its fields are caches and
 * threads; no decision depends on anything that a restart of the operator would lose.
 */
final class ManagedCluster {
  /** What the clusters of one operator share. */
  record Shared(
      KubernetesClient client,
      OperatorSettings settings,
      Endpoints endpoints,
      ExecutorService threads,
      Events events,
      Metrics metrics,
      PolicyBoard board,
      MigrationReporter migrations,
      StatusWriter<ClusterStatus> statuses) {}

  private final Shared shared;
  private final ClusterObserver observer;
  private final ClusterMeters meters;
  private final Certificates certificates;
  private final Provisioner provisioner;
  private final StepRunner steps;
  private final BrokerSetup setup;
  private final PolicyPusher policies;
  private final Migrator migrator;
  private final Upgrader upgrader;
  private final Zones zones;

  ManagedCluster(Shared shared, ResourceID id, Runnable reconcileAgain) {
    this.shared = shared;
    var polling = new ClusterObserver(shared.endpoints(), shared.threads(), reconcileAgain);
    Function<String, Lane> lanes =
        job ->
            new Lane(
                id.getNamespace().orElse("") + "/" + id.getName() + " " + job,
                polling,
                shared.threads());
    var inputs = new Inputs();
    observer = polling;
    meters = new ClusterMeters(shared.metrics(), id);
    certificates = new Certificates(inputs);
    provisioner =
        new Provisioner(shared.settings(), new Credentials(inputs, shared.events()), certificates);
    steps =
        new StepRunner(shared.client(), shared.events(), meters, observer, lanes.apply("nodes"));
    setup = new BrokerSetup(inputs, shared.events(), lanes);
    policies = new PolicyPusher(id, shared.board(), shared.events(), lanes.apply("policies"));
    migrator = new Migrator(shared.migrations(), lanes);
    upgrader = new Upgrader(shared.client(), shared.events(), lanes.apply("upgrade"));
    zones = new Zones(shared.client(), shared.settings().watched().isEmpty());
  }

  /** Returns whether the cluster is settled. */
  boolean reconcile(Cached cached) {
    return meters.timed(
        () -> {
          var objects = provisioner.provision(cached);
          return observer
              .observe(target(cached, objects.internals()))
              .map(observation -> decideAndAct(cached, objects, observation))
              .orElse(false);
        });
  }

  void close() {
    observer.close();
    policies.close();
    meters.close();
  }

  private boolean decideAndAct(
      Cached cached, Provisioner.Provisioned objects, Observation observation) {
    var cluster = cached.names().cluster();
    var facts = facts(cached, objects, observation);
    var step = Planner.next(facts);

    var internals = cluster.getSpec().paused() ? Optional.<Internals>empty() : objects.internals();
    var access = internals.flatMap(secret -> access(cached, secret, facts.snapshot()));
    var upgrade =
        objects
            .obstacle()
            .filter(obstacle -> obstacle.progress().reason() == Progress.Reason.Upgrading)
            .flatMap(obstacle -> objects.internals())
            .flatMap(secret -> Upgrader.judge(cached, secret, facts));
    boolean mirroring =
        objects.internals().map(secret -> Upgrader.mirroring(secret, upgrade)).orElse(true);
    boolean policiesSettled = policies.reconcile(cached, observation, access, mirroring);
    access.ifPresent(
        broker ->
            upgrader.reconcile(cached, internals.orElseThrow(), upgrade, observation, broker));
    boolean migrationsSettled =
        migrator.reconcile(
            cached,
            observation,
            access,
            cluster.getSpec().paused()
                ? new Progress(Progress.Reason.Paused, "it is paused")
                : step.progress());
    var setupLeft =
        objects
            .login()
            .flatMap(login -> setup.reconcile(cached, login, facts, observation, access));
    internals.ifPresent(
        secret ->
            steps.run(
                cached,
                secret,
                observation,
                objects.obstacle().isEmpty() ? step : withoutStops(step)));

    var before =
        shared.statuses().current(cluster).map(ClusterStatus::conditions).orElse(List.of());
    var headline =
        new Headline(
            cluster.getSpec(),
            facts,
            Conditions.readyAt(before, cluster.getMetadata().getGeneration()),
            objects.nodes().filter(PodReader::isCurrent).isPresent(),
            setupLeft,
            steps.failure());
    var shown =
        upgrade
            .map(verdict -> Upgrader.describe(verdict, cluster.getSpec().version()))
            .or(objects::obstacle)
            .orElseGet(() -> headline.of(step));
    var status =
        new ClusterReport(cached, facts, zones)
            .status(
                before,
                shown,
                Stream.concat(objects.warnings().stream(), setup.warnings(cached).stream())
                    .toList());
    shared.statuses().write(cluster, status);
    shared.events().transition(cluster, before, status.conditions());
    meters.show(status, facts);

    boolean idle =
        step.orders().isEmpty()
            && Stream.ofNullable(facts.snapshot()).allMatch(snapshot -> snapshot.jobs().isEmpty());
    boolean settled =
        shown.progress().reason().ready() && idle && policiesSettled && migrationsSettled;
    observer.setSettled(settled);
    return settled;
  }

  /** Empty while the broker must not be written to, or cannot be trusted. */
  private Optional<BrokerAccess> access(
      Cached cached, Internals internals, @Nullable Snapshot snapshot) {
    if (snapshot == null || !snapshot.agreed() || StopRule.everyoneStopping(snapshot)) {
      return Optional.empty();
    }
    return cached
        .named(Pod.class, snapshot.observer())
        .flatMap(pod -> certificates.of(cached, pod))
        .map(pinned -> new BrokerAccess(observer, snapshot, internals, pinned));
  }

  /** While the spec is not in force, no pod is restarted and no node retired for it. */
  private static Step withoutStops(Step step) {
    var orders =
        step.orders().stream()
            .filter(order -> !(order.command() instanceof Command.Retire))
            .toList();
    return new Step(step.progress(), orders, step.roster(), null, step.incident(), step.needed());
  }

  private ClusterFacts facts(
      Cached cached, Provisioner.Provisioned objects, Observation observation) {
    var cluster = cached.names().cluster();
    var spec = cluster.getSpec();
    var now = Instant.now();
    var reader = new PodReader(spec, objects.nodes().orElse(null), now);
    return new ClusterFacts(
        NodeNames.first(spec.replicas(), cached.names().name()),
        objects.internals().flatMap(Internals::roster).orElse(Roster.EMPTY),
        cached.pods().stream().map(pod -> reader.read(pod, steps.deleted(pod))).toList(),
        observation.agents(),
        observation.snapshot(),
        observation.justShort(),
        spec.sync().maxConcurrent(),
        spec.rebalance().enabled(),
        spec.khepri(),
        cluster.getMetadata().getAnnotations().get(Api.APPROVE_ANNOTATION),
        now);
  }

  private static ClusterObserver.Target target(Cached cached, Optional<Internals> internals) {
    var addresses =
        cached.pods().stream()
            .filter(
                pod ->
                    pod.getStatus() != null
                        && "Running".equals(pod.getStatus().getPhase())
                        && pod.getStatus().getPodIP() != null)
            .collect(
                Collectors.toMap(
                    pod -> pod.getMetadata().getName(), pod -> pod.getStatus().getPodIP()));
    return internals
        .map(secret -> new ClusterObserver.Target(addresses, secret.token()))
        .orElse(new ClusterObserver.Target(Map.of(), ""));
  }
}
