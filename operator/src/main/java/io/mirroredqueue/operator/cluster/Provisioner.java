package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.operator.OperatorSettings;
import io.mirroredqueue.operator.objects.DisruptionBudget;
import io.mirroredqueue.operator.objects.Firewall;
import io.mirroredqueue.operator.objects.NodeSet;
import io.mirroredqueue.operator.objects.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Brings a cluster's Kubernetes objects in line with its spec. */
final class Provisioner {
  /** What the rest of a reconcile needs of the objects. */
  record Provisioned(Internals internals, Login login, StatefulSet nodes, List<String> warnings) {}

  private final OperatorSettings settings;
  private final Credentials credentials;
  private final Children children = new Children();
  private final Volumes volumes = new Volumes();

  Provisioner(OperatorSettings settings, Credentials credentials) {
    this.settings = settings;
    this.credentials = credentials;
  }

  Provisioned provision(Cached cached) throws Obstacle {
    var names = cached.names();
    SpecCheck.check(names);
    var internals = credentials.ensureInternals(cached);
    var login = credentials.ensureLogin(cached);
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
    children.ensure(cached, NetworkPolicy.class, Firewall.of(names, settings.namespace()));
    children.ensure(cached, PodDisruptionBudget.class, DisruptionBudget.of(names));
    var nodes =
        children.ensure(
            cached,
            StatefulSet.class,
            NodeSet.of(names, pods.size(), settings.nodeImage(), internals.clusterId()));
    removeUnused(cached, services);
    return new Provisioned(internals, login, nodes, volumes.maintain(cached));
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
