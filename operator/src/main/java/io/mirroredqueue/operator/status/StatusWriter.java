package io.mirroredqueue.operator.status;

import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Writes a status only when it differs from the last one, which the informer may not have yet. */
public final class StatusWriter<S> {
  private record Written<S>(String uid, S status) {}

  private final KubernetesClient client;
  private final Map<ResourceID, Written<S>> written = new ConcurrentHashMap<>();

  public StatusWriter(KubernetesClient client) {
    this.client = client;
  }

  public Optional<S> current(CustomResource<?, S> resource) {
    var last = written.get(ResourceID.fromResource(resource));
    return last != null && last.uid().equals(resource.getMetadata().getUid())
        ? Optional.of(last.status())
        : Optional.ofNullable(resource.getStatus());
  }

  public void write(CustomResource<?, S> resource, S status) {
    if (current(resource).filter(status::equals).isPresent()) {
      return;
    }
    var uid = resource.getMetadata().getUid();
    var patch =
        List.of(
            Map.of("op", "test", "path", "/metadata/uid", "value", uid),
            Map.of("op", "add", "path", "/status", "value", status));
    try {
      client
          .resource(resource)
          .subresource("status")
          .patch(
              PatchContext.of(PatchType.JSON), client.getKubernetesSerialization().asJson(patch));
      written.put(ResourceID.fromResource(resource), new Written<>(uid, status));
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
    }
  }

  public void forget(ResourceID resource) {
    written.remove(resource);
  }
}
