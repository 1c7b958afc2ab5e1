package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.operator.objects.Names;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A cluster's claims. The StatefulSet creates them; we never delete one. */
final class Volumes {
  /**
   * By claim uid and wanted size: why it could not be expanded. Kept, so it is not asked again and
   * again.
   */
  private final Map<String, String> refusals = new HashMap<>();

  /**
   * From the API server, because a claim missing from a lagging cache must not read as "no data".
   */
  static List<PersistentVolumeClaim> live(Cached cached) {
    var names = cached.names();
    return cached
        .client()
        .persistentVolumeClaims()
        .inNamespace(names.namespace())
        .withLabels(names.selector())
        .list()
        .getItems()
        .stream()
        .filter(claim -> isOurs(names, claim) && !claim.isMarkedForDeletion())
        .toList();
  }

  static List<String> nodesWithClaims(Cached cached) {
    return live(cached).stream().map(Volumes::podOf).sorted(NodeNames.BY_ORDINAL).toList();
  }

  /** A StatefulSet would mount any claim that has the right name. */
  static void requireOurs(Cached cached, List<String> pods) throws Obstacle {
    for (var pod : pods) {
      var name = Names.claimOf(pod);
      var claim =
          cached
              .named(PersistentVolumeClaim.class, name)
              .or(() -> cached.live(PersistentVolumeClaim.class, name));
      if (claim.isPresent() && !cached.names().labelsOurs(claim.get())) {
        throw Obstacle.foreign(claim.get());
      }
    }
  }

  /** Sets the claims' owners and sizes, and returns warnings about those that cannot grow. */
  List<String> maintain(Cached cached) {
    var names = cached.names();
    var size = new Quantity(names.cluster().getSpec().storage().size());
    var warnings = new ArrayList<String>();
    for (var claim : cached.all(PersistentVolumeClaim.class)) {
      if (!isOurs(names, claim) || claim.isMarkedForDeletion()) {
        continue;
      }
      var owners = names.keptOwners(claim);
      if (!owners.equals(claim.getMetadata().getOwnerReferences())) {
        patch(cached, claim, Map.of("metadata", Map.of("ownerReferences", owners)));
      }
      boolean bound = claim.getStatus() != null && "Bound".equals(claim.getStatus().getPhase());
      if (bound
          && size.compareTo(claim.getSpec().getResources().getRequests().get("storage")) > 0) {
        expand(cached, claim, size).ifPresent(warnings::add);
      }
    }
    return warnings;
  }

  private Optional<String> expand(Cached cached, PersistentVolumeClaim claim, Quantity size) {
    var key = claim.getMetadata().getUid() + size;
    try {
      if (!refusals.containsKey(key)) {
        patch(
            cached,
            claim,
            Map.of("spec", Map.of("resources", Map.of("requests", Map.of("storage", size)))));
      }
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      refusals.put(
          key,
          "Claim "
              + claim.getMetadata().getName()
              + " cannot grow to "
              + size
              + ": "
              + e.getStatus().getMessage());
    }
    return Optional.ofNullable(refusals.get(key));
  }

  private static void patch(
      Cached cached, PersistentVolumeClaim claim, Map<String, Object> change) {
    cached
        .client()
        .resource(claim)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            cached.client().getKubernetesSerialization().asJson(change));
  }

  private static boolean isOurs(Names names, PersistentVolumeClaim claim) {
    return claim.getMetadata().getName().startsWith(Names.claimOf("")) && names.isPod(podOf(claim));
  }

  private static String podOf(PersistentVolumeClaim claim) {
    return claim.getMetadata().getName().substring(Names.claimOf("").length());
  }
}
