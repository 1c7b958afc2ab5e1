package io.mirroredqueue.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Defaults are stated once, in the schema: the API server fills them in. */
public record ClusterSpec(
    @SpecReplicas
        @Default("3")
        @Min(0)
        @Max(15)
        @JsonPropertyDescription(
            "The number of nodes. 0 stops the cluster and keeps its data. With 1 or 2, every restart is an outage.")
        int replicas,
    @Default("3.13")
        @ValidationRule(
            value = "self in ['3.13', '4.2']",
            message =
                "version must be \"3.13\" or \"4.2\", in quotes; 3.13 upgrades straight to 4.2")
        @JsonPropertyDescription(
            "The RabbitMQ series, 3.13 or 4.2. Raising it upgrades the nodes one at a time, once no queue depends on mirroring. It cannot be lowered again.")
        String version,
    @Default("false")
        @JsonPropertyDescription(
            "On 4.2, moves an upgraded cluster's metadata from Mnesia to Khepri. That cannot be undone. A cluster that is created on 4.2 has Khepri anyway.")
        boolean khepri,
    @JsonPropertyDescription(
            "The node image. Default: the one bundled with the operator for spec.version. A plain RabbitMQ image lacks the agent and does not work.")
        @Nullable String image,
    @JsonPropertyDescription(
            "Resources of the rabbitmq container. Default: requests of 250m and 1Gi, and a limit of 1Gi. The broker's memory alarm follows the limit.")
        @Nullable ResourceRequirements resources,
    @Default("{}") @JsonPropertyDescription("Each node's volume.") Storage storage,
    @Size(max = 100)
        @JsonPropertyDescription(
            "rabbitmq.conf settings as strings, numbers or booleans, each on one line. Keys that the operator owns are refused by name. A change restarts the nodes one at a time.")
        Map<String, JsonNode> config,
    @Size(max = 50)
        @ValidationRule(
            value = "self.all(p, p.matches('^[a-z][a-z0-9_]*$'))",
            message = "a plugin name has only a-z, 0-9 and _, like rabbitmq_shovel")
        @JsonPropertyDescription(
            "Plugins to enable beside management and Prometheus. Protocol plugins get their ports on the client Service.")
        List<String> plugins,
    @JsonPropertyDescription(
            "The administrator whose login is in the Secret <name>-default-user. Default: generated.")
        @Nullable DefaultUser defaultUser,
    @Size(max = 20)
        @JsonPropertyDescription(
            "definitions.json files, imported when the cluster is created and whenever they change. Nothing is deleted by an import.")
        List<DefinitionsSource> definitions,
    @JsonPropertyDescription(
            "TLS for messaging and management. A change restarts the nodes one at a time.")
        @Nullable Tls tls,
    @Default("{}") @JsonPropertyDescription("The Service that clients connect to.")
        ClientService service,
    @Default("{}")
        @JsonPropertyDescription("Settings of the pods. A change restarts the nodes one at a time.")
        PodSettings pod,
    @Default("{}") @JsonPropertyDescription("Limits on the syncs that the operator starts.")
        Sync sync,
    @Default("{}") @JsonPropertyDescription("Spreading queue leaders over the nodes.")
        Rebalance rebalance,
    @JsonPropertyDescription(
            "An RFC 3339 time. Pods older than this are restarted one at a time, once the time has come.")
        @Nullable String restartedAt,
    @Default("false")
        @JsonPropertyDescription(
            "When true, the operator observes and reports but changes nothing.")
        boolean paused) {

  public ClusterSpec {
    config = requireNonNullElse(config, Map.of());
    plugins = requireNonNullElse(plugins, List.of());
    definitions = requireNonNullElse(definitions, List.of());
  }

  public record DefaultUser(
      @Required
          @Size(min = 1, max = 253)
          @JsonPropertyDescription(
              "A Secret with the keys username and password. Editing it rotates the login.")
          String secretName) {}

  @ValidationRule(
      value =
          "has(self.className) == has(oldSelf.className) && (!has(self.className) || self.className == oldSelf.className)",
      message =
          "storage.className cannot change, because volumes keep their class: create a new cluster instead")
  public record Storage(
      @Default("10Gi")
          @Size(max = 32)
          @ValidationRule(
              value = "isQuantity(self) && sign(quantity(self)) > 0",
              message = "storage.size must be a quantity such as 10Gi")
          @ValidationRule(
              value = "!isQuantity(self) || !quantity(self).isLessThan(quantity(oldSelf))",
              message = "storage.size cannot shrink, because volumes only grow: keep or raise it")
          @JsonPropertyDescription(
              "The size of each volume. Raising it expands the claims; it cannot shrink.")
          String size,
      @Size(max = 253)
          @JsonPropertyDescription(
              "The storage class. Default: the Kubernetes cluster's default class. Immutable.")
          @Nullable String className,
      @Default("false")
          @JsonPropertyDescription(
              "When true, deleting this resource also deletes its volumes and credentials.")
          boolean deleteWithCluster) {}

  public record ClientService(
      @Size(max = 63)
          @Pattern("^[a-z]([-a-z0-9]*[a-z0-9])?$")
          @JsonPropertyDescription("The Service's name. Default: the cluster's name.")
          @Nullable String name,
      @Default("ClusterIP") @JsonPropertyDescription("The Service's type.") ServiceType type,
      @JsonPropertyDescription("Annotations of the Service.") Map<String, String> annotations) {
    public ClientService {
      annotations = requireNonNullElse(annotations, Map.of());
    }
  }

  public enum ServiceType {
    ClusterIP,
    NodePort,
    LoadBalancer
  }

  public record Sync(
      @Default("2")
          @Min(1)
          @Max(100)
          @JsonPropertyDescription(
              "How many queues the operator synchronises or moves at a time. A queue is blocked while it synchronises.")
          int maxConcurrent) {}

  public record Rebalance(
      @Default("true")
          @JsonPropertyDescription(
              "When true, leaders are moved to synchronised mirrors until the nodes lead about as many queues each.")
          boolean enabled) {}
}
