package io.mirroredqueue.kubectl.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.Conventions;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.crds.QueueMigration;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One MirroredQueueCluster and its objects in Kubernetes. */
public final class ClusterResource {
  public record NodePod(String name, String uid, Instant created, boolean running, boolean ready) {}

  private final KubernetesClient client;
  private final String name;

  ClusterResource(KubernetesClient client, String name) {
    this.client = client;
    this.name = name;
  }

  static List<String> names(KubernetesClient client) {
    return client.resources(MirroredQueueCluster.class).list().getItems().stream()
        .map(cluster -> cluster.getMetadata().getName())
        .toList();
  }

  static String refusal(KubernetesClientException e) {
    var status = e.getStatus();
    return "Kubernetes refused: "
        + (status == null || status.getMessage() == null
            ? "HTTP " + e.getCode()
            : status.getMessage());
  }

  String name() {
    return name;
  }

  public MirroredQueueCluster read() {
    var cluster = client.resources(MirroredQueueCluster.class).withName(name).get();
    if (cluster == null) {
      throw new Failure(
          "there is no MirroredQueueCluster " + name + " in namespace " + client.getNamespace());
    }
    return cluster;
  }

  /** Empty if a cluster has this name too. */
  public Optional<QueueMigration> migrationOfThisName() {
    return pods().isEmpty()
        ? Optional.ofNullable(client.resources(QueueMigration.class).withName(name).get())
        : Optional.empty();
  }

  public void patch(Map<String, ?> fields) {
    client
        .resources(MirroredQueueCluster.class)
        .withName(name)
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(fields));
  }

  public List<NodePod> pods() {
    return tree("pods?labelSelector=" + Http.encode(Api.CLUSTER_LABEL + "=" + name))
        .path("items")
        .valueStream()
        .map(
            pod ->
                new NodePod(
                    pod.at("/metadata/name").asText(),
                    pod.at("/metadata/uid").asText(),
                    Instant.parse(pod.at("/metadata/creationTimestamp").asText()),
                    pod.at("/status/phase").asText().equals("Running"),
                    pod.at("/status/conditions")
                        .valueStream()
                        .anyMatch(
                            c ->
                                c.path("type").asText().equals("Ready")
                                    && c.path("status").asText().equals("True"))))
        .toList();
  }

  /** The clock that stamps pods, which a laptop's may be minutes away from. */
  public Instant serverTime() {
    var http = client.getHttpClient();
    var request = http.newHttpRequestBuilder().uri(client.getMasterUrl() + "version").build();
    return Optional.ofNullable(http.sendAsync(request, String.class).join().header("Date"))
        .map(date -> ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant())
        .orElseGet(() -> Instant.now().truncatedTo(ChronoUnit.SECONDS));
  }

  /** The values of the internal Secret, by key. */
  UnaryOperator<String> credentials() {
    var secret = Conventions.internalSecret(name);
    var data = tree("secrets/" + Http.encode(secret)).path("data");
    if (data.isEmpty()) {
      read(); // A mistyped name is the likelier cause, and has its own message.
      throw new Failure("Secret " + secret + " is missing, so the nodes cannot be asked");
    }
    return key -> new String(Base64.getDecoder().decode(data.path(key).asText()), UTF_8).strip();
  }

  /** Untyped, because loading the model of a Pod takes longer than the whole request. */
  private JsonNode tree(String path) {
    var json = client.raw("/api/v1/namespaces/" + Http.encode(client.getNamespace()) + "/" + path);
    return Json.read(requireNonNullElse(json, "{}"), JsonNode.class);
  }
}
