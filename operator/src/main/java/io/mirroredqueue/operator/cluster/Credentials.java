package io.mirroredqueue.operator.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.mirroredqueue.broker.plan.Incident;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.operator.objects.Names;
import io.mirroredqueue.operator.status.Events;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** A cluster's two Secrets. They are generated once, and never again unasked while data exists. */
final class Credentials {
  private final Inputs inputs;
  private final Events events;

  /** What was last seen, to put back a Secret that somebody deletes. */
  private final Map<String, Secret> seen = new HashMap<>();

  Credentials(Inputs inputs, Events events) {
    this.inputs = inputs;
    this.events = events;
  }

  /** The internal Secret, without changing anything. */
  Optional<Internals> peek(Cached cached) {
    var name = cached.names().internalSecret();
    return cached
        .named(Secret.class, name)
        .or(() -> Optional.ofNullable(seen.get(name)))
        .map(Internals::new);
  }

  Internals ensureInternals(Cached cached) throws Obstacle {
    var names = cached.names();
    var found = find(cached, names.internalSecret());
    var internals =
        new Internals(
            keep(cached, found.isPresent() ? found.get() : generateInternals(cached), Map.of()));
    var recorded = internals.roster();
    if (recorded.isEmpty()) {
      return internals.record(cached.client(), new Roster(null, Volumes.nodesWithClaims(cached)));
    }
    // The user deleted the cluster and its claims, and left only this Secret behind.
    boolean nothingLeft =
        !recorded.get().equals(Roster.EMPTY)
            && cached.named(StatefulSet.class, names.name()).isEmpty()
            && cached.live(StatefulSet.class, names.name()).isEmpty()
            && Volumes.live(cached).isEmpty();
    return nothingLeft ? internals.record(cached.client(), Roster.EMPTY) : internals;
  }

  /** The login is the user's if the spec names a Secret, and ours follows it. */
  Login ensureLogin(Cached cached) throws Obstacle {
    var names = cached.names();
    var name = names.defaultUserSecret();
    var source = names.cluster().getSpec().defaultUser();
    var given =
        source == null
            ? null
            : Login.in(inputs.secret(cached, source.secretName(), "spec.defaultUser"));
    if (given != null && requireNonNull(source).secretName().equals(name)) {
      return given;
    }
    var secret = find(cached, name).orElse(null);
    if (secret == null) {
      if (given == null) {
        requireNoDataOrConsent(
            cached,
            name,
            "Generates a new password for the default user. Clients that have the old one are locked out; no message is lost.");
      }
      secret =
          cached
              .client()
              .resource(
                  new SecretBuilder()
                      .withMetadata(names.kept(name))
                      .withData(requireNonNullElse(given, Login.generate()).data(names))
                      .build())
              .create();
    }
    var login = given == null ? Login.in(secret) : given;
    keep(cached, secret, login.data(names));
    return login;
  }

  private Secret generateInternals(Cached cached) throws Obstacle {
    var names = cached.names();
    requireNoDataOrConsent(
        cached,
        names.internalSecret(),
        "Generates a new cookie and tokens, and restarts all nodes at once. Clients are cut off meanwhile; no message is lost.");
    var clusterId =
        Volumes.live(cached).stream()
            .map(claim -> claim.getMetadata().getAnnotations().get(Names.CLUSTER_ID))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseGet(() -> UUID.randomUUID().toString());
    // First, so that no pod outlives the old cookie if we die here. New pods wait for the Secret.
    cached.pods().forEach(pod -> cached.client().resource(pod).delete());
    return cached
        .client()
        .resource(
            Internals.generate(names, clusterId, new Roster(null, Volumes.nodesWithClaims(cached))))
        .create();
  }

  private static void requireNoDataOrConsent(Cached cached, String secret, String consequence)
      throws Obstacle {
    if (Volumes.live(cached).isEmpty()) {
      return;
    }
    var cluster = cached.names().cluster();
    var pods = cached.pods().stream().map(pod -> pod.getMetadata().getUid()).toList();
    var incident =
        Incident.of(
            Incident.Kind.CredentialsLost,
            List.of(cluster.getMetadata().getUid(), secret, pods),
            consequence,
            List.of());
    if (!incident.id().equals(cluster.getMetadata().getAnnotations().get(Api.APPROVE_ANNOTATION))) {
      throw new Obstacle(
          Step.waiting(
                  Progress.Reason.CredentialsLost,
                  "Secret "
                      + secret
                      + " is gone, and the volumes hold data. Restore it, or have a new one made: "
                      + incident.howToApprove())
              .asking(incident));
    }
  }

  private Optional<Secret> find(Cached cached, String name) throws Obstacle {
    var found = cached.named(Secret.class, name).or(() -> cached.live(Secret.class, name));
    var last = seen.get(name);
    if (found.isPresent()
        && !cached.names().labelsOurs(found.get())
        && (last == null || !last.getData().equals(found.get().getData()))) {
      throw Obstacle.foreign(found.get());
    }
    if (found.isPresent() || last == null) {
      return found;
    }
    var meta =
        cached
            .names()
            .kept(name)
            .edit()
            .withAnnotations(last.getMetadata().getAnnotations())
            .build();
    var restored = cached.client().resource(last.edit().withMetadata(meta).build()).create();
    events.warning(
        cached.names().cluster(),
        "SecretRestored",
        "Secret " + name + " was deleted, and has been put back");
    return Optional.of(restored);
  }

  private Secret keep(Cached cached, Secret secret, Map<String, String> data) {
    var names = cached.names();
    var wanted =
        secret
            .edit()
            .addToData(data)
            .editMetadata()
            .addToLabels(names.labels())
            .withOwnerReferences(names.keptOwners(secret))
            .endMetadata()
            .build();
    var kept = wanted.equals(secret) ? secret : cached.client().resource(wanted).update();
    seen.put(secret.getMetadata().getName(), kept);
    return kept;
  }
}
