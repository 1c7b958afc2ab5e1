package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.operator.objects.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates a cluster's objects and puts them back. An object is compared with what the API server
 * made of our last write, so defaults and webhooks cause no writes, and any edit by hand does.
 */
final class Children {
  private static final int UNPROCESSABLE = 422;

  /** Lists the annotations that we set, so that one taken out of the spec goes from the object. */
  private static final String OUR_ANNOTATIONS = Api.GROUP + "/annotations";

  /** An admission policy may be mended without any change on our side. */
  private static final Duration RETRY_REFUSED = Duration.ofMinutes(1);

  /** Digests, because the objects would be a second and third copy of the cache. */
  private record Written(String desired, String spec) {}

  private record Refused(HasMetadata desired, String message, Instant at) {}

  private final Map<String, Written> written = new HashMap<>();
  private @Nullable Refused refused;

  <R extends HasMetadata> R ensure(Cached cached, Class<R> type, R desired) throws Obstacle {
    var name = desired.getMetadata().getName();
    if (refused != null
        && refused.desired().equals(desired)
        && refused.at().plus(RETRY_REFUSED).isAfter(Instant.now())) {
      throw new Obstacle(Progress.Reason.InvalidSpec, refused.message());
    }
    var found =
        cached
            .named(type, name)
            .filter(object -> upToDate(desired, object))
            .or(() -> cached.live(type, name))
            .orElse(null);
    if (found != null && upToDate(desired, found)) {
      return found;
    }
    if (found != null) {
      requireOurs(cached.names(), found);
    }
    try {
      var resource = cached.client().resource(merged(cached.client(), desired, found));
      var result = found == null ? resource.create() : resource.update();
      written.put(key(desired), new Written(Json.digest(desired), spec(result)));
      return result;
    } catch (KubernetesClientException e) {
      if (e.getCode() != UNPROCESSABLE) {
        throw e;
      }
      var refusal = "Kubernetes refuses what the spec gives: " + e.getStatus().getMessage();
      refused = new Refused(desired, refusal, Instant.now());
      throw new Obstacle(Progress.Reason.InvalidSpec, refusal);
    }
  }

  static boolean ownedBy(Names names, HasMetadata object) {
    return object.hasOwnerReferenceFor(names.cluster());
  }

  private static void requireOurs(Names names, HasMetadata found) throws Obstacle {
    if (ownedBy(names, found)) {
      return;
    }
    var owners = found.getMetadata().getOwnerReferences();
    if (!names.labelsOurs(found)
        || owners.stream().anyMatch(owner -> !owner.getKind().equals(names.cluster().getKind()))) {
      throw Obstacle.foreign(found);
    }
    if (!owners.isEmpty()) {
      throw new Obstacle(
          Progress.Reason.Retrying,
          "Waiting for the previous cluster's "
              + found.getKind()
              + " "
              + found.getMetadata().getName()
              + " to be deleted");
    }
  }

  private boolean upToDate(HasMetadata desired, HasMetadata actual) {
    var last = written.get(key(desired));
    var wanted = desired.getMetadata();
    var meta = actual.getMetadata();
    return last != null
        && last.desired().equals(Json.digest(desired))
        && last.spec().equals(spec(actual))
        && meta.getLabels().entrySet().containsAll(wanted.getLabels().entrySet())
        && meta.getAnnotations().entrySet().containsAll(wanted.getAnnotations().entrySet())
        && meta.getOwnerReferences().containsAll(wanted.getOwnerReferences());
  }

  /** Our spec, with the labels, annotations and finalizers that other controllers have added. */
  private static <R extends HasMetadata> R merged(
      KubernetesClient client, R desired, @Nullable R found) {
    var next = client.getKubernetesSerialization().clone(desired);
    var wanted = desired.getMetadata();
    var meta = (found == null ? wanted : found.getMetadata()).edit();
    meta.removeFromAnnotations(OUR_ANNOTATIONS);
    if (found != null) {
      Stream.of(found.getMetadata().getAnnotations().getOrDefault(OUR_ANNOTATIONS, "").split(","))
          .forEach(meta::removeFromAnnotations);
      keepImmutable(next, found);
    }
    if (!wanted.getAnnotations().isEmpty()) {
      meta.addToAnnotations(wanted.getAnnotations())
          .addToAnnotations(
              OUR_ANNOTATIONS, String.join(",", new TreeSet<>(wanted.getAnnotations().keySet())));
    }
    next.setMetadata(
        meta.addToLabels(wanted.getLabels())
            .withOwnerReferences(wanted.getOwnerReferences())
            .build());
    return next;
  }

  private static void keepImmutable(HasMetadata next, HasMetadata found) {
    if (next instanceof StatefulSet set && found instanceof StatefulSet old) {
      set.getSpec().setVolumeClaimTemplates(old.getSpec().getVolumeClaimTemplates());
    } else if (next instanceof Service service
        && found instanceof Service old
        && Objects.equals(service.getSpec().getType(), old.getSpec().getType())) {
      service.getSpec().setLoadBalancerClass(old.getSpec().getLoadBalancerClass());
    }
  }

  private static String spec(HasMetadata object) {
    return Json.digest(
        Json.MAPPER.valueToTree(object).path(object instanceof Secret ? "data" : "spec"));
  }

  private static String key(HasMetadata object) {
    return object.getKind() + "/" + object.getMetadata().getName();
  }
}
