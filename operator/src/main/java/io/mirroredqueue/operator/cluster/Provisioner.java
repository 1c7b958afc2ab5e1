package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.upgrade.Series;
import io.mirroredqueue.crds.ClusterSpec;
import io.mirroredqueue.operator.OperatorSettings;
import io.mirroredqueue.operator.objects.DisruptionBudget;
import io.mirroredqueue.operator.objects.Firewall;
import io.mirroredqueue.operator.objects.NodeSet;
import io.mirroredqueue.operator.objects.Services;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a cluster's Kubernetes objects in line with its spec. */
final class Provisioner {
  /**
   * What the rest of a reconcile needs of the objects. Without an obstacle or a pause, all of it is
   * there.
   */
  record Provisioned(
      Optional<Internals> internals,
      Optional<Login> login,
      Optional<StatefulSet> nodes,
      List<String> warnings,
      Optional<Step> obstacle) {}

  private static final Logger LOG = LoggerFactory.getLogger(Provisioner.class);

  private final OperatorSettings settings;
  private final Credentials credentials;
  private final Certificates certificates;
  private final Children children = new Children();
  private final Volumes volumes = new Volumes();

  Provisioner(OperatorSettings settings, Credentials credentials, Certificates certificates) {
    this.certificates = certificates;
    this.settings = settings;
    this.credentials = credentials;
  }

  /**
   * An obstacle stops the changes, and nothing else: running nodes are still observed and repaired.
   */
  Provisioned provision(Cached cached) {
    try {
      return cached.names().cluster().getSpec().paused()
          ? asTheyAre(cached, Optional.empty())
          : apply(cached);
    } catch (Obstacle e) {
      return asTheyAre(cached, Optional.of(e.step()));
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      var why = e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage();
      return asTheyAre(
          cached,
          Optional.of(
              Step.waiting(Progress.Reason.Retrying, "Kubernetes refused a request: " + why)));
    } catch (RuntimeException e) {
      LOG.error("Provisioning {} failed", cached.names().name(), e);
      return asTheyAre(
          cached,
          Optional.of(
              Step.waiting(
                  Progress.Reason.Retrying,
                  "Applying the spec failed; the operator's log says why")));
    }
  }

  private Provisioned asTheyAre(Cached cached, Optional<Step> obstacle) {
    return new Provisioned(
        credentials.peek(cached),
        Optional.empty(),
        cached.named(StatefulSet.class, cached.names().name()),
        List.of(),
        obstacle);
  }

  private Provisioned apply(Cached cached) throws Obstacle {
    var names = cached.names();
    SpecCheck.check(names);
    var internals = onSpecsSeries(cached, credentials.ensureInternals(cached));
    var login = credentials.ensureLogin(cached);
    certificates.check(cached);
    int replicas = names.cluster().getSpec().replicas();
    var roster = internals.roster().orElseThrow();
    var pods = NodeNames.first(roster.podsFor(replicas), names.name());
    Volumes.requireOurs(cached, pods);
    // Before the pods: cluster DNS remembers for 30 s that a name did not exist. For the same
    // reason
    // they stay while the cluster is stopped.
    var services =
        new ArrayList<>(
            NodeNames.first(roster.podsFor(Math.max(1, replicas)), names.name()).stream()
                .map(pod -> Services.forNode(names, pod))
                .toList());
    services.add(Services.forClients(names));
    for (var service : services) {
      children.ensure(cached, Service.class, service);
    }
    children.ensure(cached, Secret.class, login.forManagement(names));
    children.ensure(cached, NetworkPolicy.class, Firewall.of(names, settings.namespace()));
    children.ensure(cached, PodDisruptionBudget.class, DisruptionBudget.of(names));
    var nodes =
        children.ensure(
            cached,
            StatefulSet.class,
            NodeSet.of(
                names, pods.size(), nodeImage(names.cluster().getSpec()), internals.clusterId()));
    removeUnused(cached, services);
    return new Provisioned(
        Optional.of(internals),
        Optional.of(login),
        Optional.of(nodes),
        volumes.maintain(cached),
        Optional.empty());
  }

  /** Only a cluster that no node has begun to found can change its series unchecked. */
  private static Internals onSpecsSeries(Cached cached, Internals internals) throws Obstacle {
    var wanted = cached.names().cluster().getSpec().version();
    if (wanted.equals(internals.series())) {
      return internals;
    }
    if (internals.roster().orElseThrow().equals(Roster.EMPTY)) {
      return internals.recordSeries(cached.client(), wanted);
    }
    throw new Obstacle(Progress.Reason.Upgrading, "Moving to RabbitMQ " + wanted);
  }

  private String nodeImage(ClusterSpec spec) throws Obstacle {
    if (spec.image() != null || spec.version().equals(Series.MIRRORING)) {
      return settings.nodeImage();
    }
    if (settings.nodeImage().contains("@")) {
      throw new Obstacle(
          Progress.Reason.InvalidSpec,
          "The operator's node image is pinned by digest, so that of "
              + spec.version()
              + " is unknown: set spec.image");
    }
    return settings.nodeImage() + "-" + spec.version();
  }

  /** A former client Service, and those of nodes whose pods are gone. */
  private static void removeUnused(Cached cached, List<Service> wanted) {
    var inUse =
        Stream.<HasMetadata>concat(wanted.stream(), cached.pods().stream())
            .map(object -> object.getMetadata().getName())
            .toList();
    cached.all(Service.class).stream()
        .filter(
            service ->
                Children.ownedBy(cached.names(), service)
                    && !service.isMarkedForDeletion()
                    && !inUse.contains(service.getMetadata().getName()))
        .forEach(service -> cached.client().resource(service).delete());
  }
}
