package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The zones of Kubernetes nodes, asked for once each. Unknown where we may not read nodes. */
final class Zones {
  private final KubernetesClient client;
  private final boolean allowed;
  private final Map<String, Optional<String>> byHost = new HashMap<>();

  Zones(KubernetesClient client, boolean allowed) {
    this.client = client;
    this.allowed = allowed;
  }

  Optional<String> of(@Nullable String host) {
    if (host == null || !allowed) {
      return Optional.empty();
    }
    return byHost.computeIfAbsent(
        host,
        name ->
            Optional.ofNullable(client.nodes().withName(name).get())
                .map(node -> node.getMetadata().getLabels().get("topology.kubernetes.io/zone")));
  }
}
