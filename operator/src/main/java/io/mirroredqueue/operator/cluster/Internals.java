package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.upgrade.Series;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.operator.objects.Names;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;

/**
 * The contents of a cluster's internal Secret. Its data is immutable; the roster and the series are
 * annotations.
 */
public record Internals(Secret secret) {
  private static final String ROSTER = Api.GROUP + "/roster";
  private static final String SERIES = Api.GROUP + "/series";

  static Secret generate(Names names, String clusterId, Roster roster) {
    // Data that exists already must not skip the upgrade's checks. The way up is open, the way down
    // is not.
    var series =
        roster.members().isEmpty() ? names.cluster().getSpec().version() : Series.MIRRORING;
    return new SecretBuilder()
        .withMetadata(
            names
                .kept(names.internalSecret())
                .edit()
                .addToAnnotations(ROSTER, Json.write(roster))
                .addToAnnotations(SERIES, series)
                .build())
        .withImmutable(true)
        .withData(
            SecretText.encode(
                Map.of(
                    NodeConfig.CLUSTER_ID,
                    clusterId,
                    NodeConfig.COOKIE,
                    SecretText.random(),
                    NodeConfig.TOKEN,
                    SecretText.random(),
                    NodeConfig.OPERATOR_PASSWORD,
                    SecretText.random())))
        .build();
  }

  String clusterId() {
    return SecretText.of(secret, NodeConfig.CLUSTER_ID).strip();
  }

  String token() {
    return SecretText.of(secret, NodeConfig.TOKEN).strip();
  }

  String operatorPassword() {
    return SecretText.of(secret, NodeConfig.OPERATOR_PASSWORD).strip();
  }

  /** Empty if the annotation was removed or mangled, or the Secret was restored without it. */
  Optional<Roster> roster() {
    try {
      return Optional.ofNullable(secret.getMetadata().getAnnotations().get(ROSTER))
          .map(json -> Json.read(json, Roster.class))
          .filter(roster -> roster.members() != null);
    } catch (UncheckedIOException mangled) {
      return Optional.empty();
    }
  }

  /**
   * Fails on a Secret that has changed since it was read, so two founders cannot both be recorded.
   */
  Internals record(KubernetesClient client, Roster roster) {
    return annotate(client, ROSTER, Json.write(roster));
  }

  /** The series that the pods get. */
  String series() {
    return secret.getMetadata().getAnnotations().getOrDefault(SERIES, Series.MIRRORING);
  }

  Internals recordSeries(KubernetesClient client, String series) {
    return annotate(client, SERIES, series);
  }

  private Internals annotate(KubernetesClient client, String key, String value) {
    return new Internals(
        client
            .resource(
                secret.edit().editMetadata().addToAnnotations(key, value).endMetadata().build())
            .update());
  }

  @Override
  public String toString() {
    return "Secret " + secret.getMetadata().getName();
  }
}
