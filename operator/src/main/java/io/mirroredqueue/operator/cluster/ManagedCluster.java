package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Planner;
import io.mirroredqueue.broker.plan.Progress.Reason;
import io.mirroredqueue.broker.plan.Restoration;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.restart.StopRule;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.ClusterSpec;
import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.operator.OperatorSettings;
import io.mirroredqueue.operator.observe.ClusterObserver;
import io.mirroredqueue.operator.observe.Endpoints;
import io.mirroredqueue.operator.observe.Lane;
import io.mirroredqueue.operator.observe.Observation;
import io.mirroredqueue.operator.policy.PolicyBoard;
import io.mirroredqueue.operator.policy.PolicyPusher;
import io.mirroredqueue.operator.status.Conditions;
import io.mirroredqueue.operator.status.Events;
import io.mirroredqueue.operator.status.StatusWriter;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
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
      PolicyBoard board,
      StatusWriter<ClusterStatus> statuses) {}

  private final Shared shared;
  private final ClusterObserver observer;
  private final Credentials credentials;
  private final Provisioner provisioner;
  private final StepRunner steps;
  private final DefaultUser defaultUser;
  private final PolicyPusher policies;
  private final Zones zones;

  ManagedCluster(Shared shared, ResourceID id, Runnable reconcileAgain) {
    this.shared = shared;
    var name = id.getNamespace().orElse("") + "/" + id.getName();
    observer = new ClusterObserver(shared.endpoints(), shared.threads(), reconcileAgain);
    credentials = new Credentials(shared.events());
    provisioner = new Provisioner(shared.settings(), credentials);
    steps =
        new StepRunner(
            shared.client(),
            shared.events(),
            observer,
            new Lane(name + " nodes", observer, shared.threads()));
    defaultUser = new DefaultUser(new Lane(name + " default user", observer, shared.threads()));
    policies =
        new PolicyPusher(
            id,
            shared.board(),
            shared.events(),
            new Lane(name + " policies", observer, shared.threads()));
    zones = new Zones(shared.client(), shared.settings().watched().isEmpty());
  }

  /** Returns whether the cluster is settled. */
  boolean reconcile(Cached cached) {
    var spec = cached.names().cluster().getSpec();
    Provisioner.Provisioned objects = null;
    Step obstacle = null;
    try {
      objects = spec.paused() ? null : provisioner.provision(cached);
    } catch (Obstacle e) {
      obstacle = e.step();
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      obstacle =
          Step.waiting(
              Reason.Retrying,
              "Kubernetes refused a request: "
                  + (e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage()));
    }
    var internals = objects == null ? credentials.peek(cached).orElse(null) : objects.internals();
    var observation = observer.observe(target(cached, internals)).orElse(null);
    if (observation == null) {
      return false;
    }
    var nodes =
        objects == null
            ? cached.named(StatefulSet.class, cached.names().name()).orElse(null)
            : objects.nodes();
    var facts = facts(cached, nodes, internals, observation);
    var step = Planner.next(facts);
    var access =
        internals == null || spec.paused()
            ? Optional.<BrokerAccess>empty()
            : Optional.ofNullable(facts.snapshot())
                .filter(snapshot -> snapshot.agreed() && !StopRule.everyoneStopping(snapshot))
                .map(snapshot -> new BrokerAccess(observer, snapshot, internals));
    boolean policiesSettled = policies.reconcile(cached, observation, access);
    boolean usable = objects == null || ensureUser(objects.login(), observation, access);
    if (internals != null && !spec.paused()) {
      // A pod restarted or a node retired now would act on a spec that is not in force.
      steps.run(cached, internals, observation, obstacle == null ? step : repairsOnly(step));
    }
    var shown = obstacle != null ? obstacle : shown(cached, facts, step, nodes, usable);
    report(cached, facts, shown, objects == null ? List.of() : objects.warnings());
    boolean settled =
        shown.progress().reason().ready()
            && step.orders().isEmpty()
            && policiesSettled
            && Stream.ofNullable(facts.snapshot()).allMatch(snapshot -> snapshot.jobs().isEmpty());
    observer.setSettled(settled);
    return settled;
  }

  void close() {
    observer.close();
    policies.close();
  }

  private boolean ensureUser(Login login, Observation observation, Optional<BrokerAccess> access) {
    var snapshot = observation.snapshot();
    if (snapshot == null) {
      defaultUser.forget();
      return true;
    }
    return access
        .map(broker -> defaultUser.ensure(login, observation, snapshot, broker))
        .orElse(false);
  }

  private static Step repairsOnly(Step step) {
    var orders =
        step.orders().stream()
            .filter(order -> !(order.command() instanceof Command.Retire))
            .toList();
    return new Step(step.progress(), orders, step.roster(), null, step.incident(), step.needed());
  }

  /** The step as status should tell it. */
  private Step shown(
      Cached cached, ClusterFacts facts, Step step, @Nullable StatefulSet nodes, boolean usable) {
    var cluster = cached.names().cluster();
    var progress = step.progress();
    var snapshot = facts.snapshot();
    boolean wasReady =
        Conditions.readyAt(conditions(cluster), cluster.getMetadata().getGeneration());
    boolean onlyQueues =
        progress.reason() == Reason.Restoring || progress.reason() == Reason.QueuesDown;
    if (wasReady
        && onlyQueues
        && step.orders().isEmpty()
        && snapshot != null
        && Restoration.passing(snapshot, snapshot.queues(), facts.justShort())) {
      return Step.waiting(Reason.Ready, "Ready");
    }
    if (cluster.getSpec().paused()) {
      return Step.waiting(Reason.Paused, "Paused: " + progress.message());
    }
    if (progress.reason().ready()
        && (nodes == null
            || !PodReader.isCurrent(nodes)
            || restartIsImminent(cluster.getSpec(), facts.now()))) {
      return Step.waiting(Reason.Restarting, "Applying the new spec");
    }
    if (progress.reason().ready() && !usable && !wasReady) {
      return Step.waiting(Reason.WaitingForNodes, "Checking the default user");
    }
    return steps
        .failure()
        .filter(failure -> !progress.reason().ready())
        .map(failure -> step.saying(progress.message() + " (last attempt: " + failure + ")"))
        .orElse(step);
  }

  /** A restart asked for "now" is due only in a second or so, and Ready must not hide that. */
  private static boolean restartIsImminent(ClusterSpec spec, Instant now) {
    return PodReader.requestedRestart(spec)
        .filter(at -> Duration.between(at, now).abs().toSeconds() < 5)
        .isPresent();
  }

  private void report(Cached cached, ClusterFacts facts, Step shown, List<String> warnings) {
    var cluster = cached.names().cluster();
    var before = conditions(cluster);
    var status = new ClusterReport(cached, facts, zones).status(before, shown, warnings);
    shared.statuses().write(cluster, status);
    shared.events().transition(cluster, before, status.conditions());
  }

  private List<Condition> conditions(MirroredQueueCluster cluster) {
    return shared.statuses().current(cluster).map(ClusterStatus::conditions).orElse(List.of());
  }

  private ClusterFacts facts(
      Cached cached,
      @Nullable StatefulSet nodes,
      @Nullable Internals internals,
      Observation observation) {
    var cluster = cached.names().cluster();
    var spec = cluster.getSpec();
    var now = Instant.now();
    var reader = new PodReader(spec, nodes, now);
    return new ClusterFacts(
        NodeNames.first(spec.replicas(), cached.names().name()),
        Optional.ofNullable(internals).flatMap(Internals::roster).orElse(Roster.EMPTY),
        cached.pods().stream().map(pod -> reader.read(pod, steps.deleted(pod))).toList(),
        observation.agents(),
        observation.snapshot(),
        observation.justShort(),
        spec.sync().maxConcurrent(),
        spec.rebalance().enabled(),
        cluster.getMetadata().getAnnotations().get(Api.APPROVE_ANNOTATION),
        now);
  }

  private static ClusterObserver.Target target(Cached cached, @Nullable Internals internals) {
    if (internals == null) {
      return new ClusterObserver.Target(Map.of(), "");
    }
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
    return new ClusterObserver.Target(addresses, internals.token());
  }
}
