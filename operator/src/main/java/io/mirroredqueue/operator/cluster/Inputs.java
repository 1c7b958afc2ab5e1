package io.mirroredqueue.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.mirroredqueue.broker.plan.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The user's Secrets and ConfigMaps that a spec names. They are polled by name, because a watch
 * would have to cache every Secret there is.
 */
final class Inputs {
  private static final Duration KEEP = Duration.ofSeconds(4);

  private record Read(Optional<? extends HasMetadata> object, Instant at) {}

  private final Map<List<Object>, Read> reads = new HashMap<>();

  Secret secret(Cached cached, String name, String field, String... keys) throws Obstacle {
    var secret = read(cached, Secret.class, name, field);
    for (var key : keys) {
      if (SecretText.of(secret, key).isEmpty()) {
        throw missingKey(secret, key, field);
      }
    }
    return secret;
  }

  /** The files of spec.definitions, each under a name for messages. */
  Map<String, byte[]> definitions(Cached cached) throws Obstacle {
    var field = "spec.definitions";
    var files = new LinkedHashMap<String, byte[]>();
    for (var source : cached.names().cluster().getSpec().definitions()) {
      var ref = requireNonNullElse(source.secretKeyRef(), source.configMapKeyRef());
      if (source.secretKeyRef() != null) {
        files.put(
            "Secret " + ref.name() + ", key " + ref.key() + ",",
            Base64.getDecoder()
                .decode(secret(cached, ref.name(), field, ref.key()).getData().get(ref.key())));
      } else {
        files.put(
            "ConfigMap " + ref.name() + ", key " + ref.key() + ",",
            bytes(read(cached, ConfigMap.class, ref.name(), field), ref.key(), field));
      }
    }
    return files;
  }

  private static byte[] bytes(ConfigMap map, String key, String field) throws Obstacle {
    var text = map.getData().get(key);
    var binary = map.getBinaryData().get(key);
    if (text == null && binary == null) {
      throw missingKey(map, key, field);
    }
    return text != null ? text.getBytes(UTF_8) : Base64.getDecoder().decode(binary);
  }

  /** A missing one is no error: a GitOps tool or cert-manager may be about to create it. */
  private <R extends HasMetadata> R read(Cached cached, Class<R> type, String name, String field)
      throws Obstacle {
    var now = Instant.now();
    reads.values().removeIf(read -> read.at().plus(KEEP).isBefore(now));
    return reads
        .computeIfAbsent(List.of(type, name), key -> new Read(cached.live(type, name), now))
        .object()
        .map(type::cast)
        .orElseThrow(
            () ->
                new Obstacle(
                    Progress.Reason.WaitingForInput,
                    "Waiting for "
                        + type.getSimpleName()
                        + " "
                        + name
                        + ", which "
                        + field
                        + " names, to be created"));
  }

  private static Obstacle missingKey(HasMetadata object, String key, String field) {
    return new Obstacle(
        Progress.Reason.InvalidInput,
        object.getKind()
            + " "
            + object.getMetadata().getName()
            + ", which "
            + field
            + " names, lacks the key "
            + key);
  }
}
