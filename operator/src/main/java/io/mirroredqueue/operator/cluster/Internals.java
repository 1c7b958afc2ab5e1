package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.operator.objects.Names;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;

/**
 * The contents of a cluster's internal Secret. Its data is immutable; the roster is an annotation.
 */
public record Internals(Secret secret) {
  private static final String ROSTER = Api.GROUP + "/roster";

  static Secret generate(Names names, String clusterId, Roster roster) {
    return new SecretBuilder()
        .withMetadata(
            names
                .kept(names.internalSecret())
                .edit()
                .addToAnnotations(ROSTER, Json.write(roster))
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
    return new Internals(
        client
            .resource(
                secret
                    .edit()
                    .editMetadata()
                    .addToAnnotations(ROSTER, Json.write(roster))
                    .endMetadata()
                    .build())
            .update());
  }

  @Override
  public String toString() {
    return "Secret " + secret.getMetadata().getName();
  }
}
