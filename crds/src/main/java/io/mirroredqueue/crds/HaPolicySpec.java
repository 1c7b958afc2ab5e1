package io.mirroredqueue.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Enum constants are spelled as users write them. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "self.mode != 'exactly' || has(self.count)",
    fieldPath = ".count",
    message = "mode exactly needs count: set it to the number of copies, the leader included")
@ValidationRule(
    value = "self.mode == 'exactly' || !has(self.count)",
    fieldPath = ".count",
    message = "count only goes with mode exactly: remove count or set mode to exactly")
@ValidationRule(
    value = "self.mode != 'nodes' || has(self.nodes)",
    fieldPath = ".nodes",
    message = "mode nodes needs nodes: list the pods that hold the copies")
@ValidationRule(
    value = "self.mode == 'nodes' || !has(self.nodes)",
    fieldPath = ".nodes",
    message = "nodes only goes with mode nodes: remove nodes or set mode to nodes")
public record HaPolicySpec(
    @Required
        @ValidationRule(
            value = "self == oldSelf",
            message = "clusterRef cannot change: create another HaPolicy for the other cluster")
        @JsonPropertyDescription(
            "The cluster that gets the policy. It need not exist yet. Immutable.")
        ClusterRef clusterRef,
    @Size(min = 1, max = 255)
        @JsonPropertyDescription("The policy's name in the broker. Default: metadata.name.")
        @Nullable String name,
    @Default("[\"/\"]")
        @Size(min = 1, max = 200)
        @ValidationRule(
            value = "self.all(v, v != '')",
            message = "a vhost name cannot be empty: the default vhost is \"/\"")
        @JsonPropertyDescription(
            "The vhosts that get the policy. They need not exist yet. \"*\" is every vhost, those created later too.")
        List<String> vhosts,
    @Required
        @Size(max = 8192)
        @JsonPropertyDescription(
            "A PCRE that selects queues by name, passed to the broker untouched. \"\" matches every queue.")
        String pattern,
    @Default("queues") @JsonPropertyDescription("What the pattern is matched against.")
        ApplyTo applyTo,
    @Default("0")
        @JsonPropertyDescription(
            "Of the policies that match a queue, only the one with the highest priority applies.")
        int priority,
    @Required
        @JsonPropertyDescription(
            "Where the copies are: on all nodes, on exactly count nodes, or on the listed nodes.")
        Mode mode,
    @Min(1)
        @JsonPropertyDescription("With mode exactly: the number of copies, the leader included.")
        @Nullable Integer count,
    @Size(min = 1, max = 15)
        @JsonPropertyDescription(
            "With mode nodes: pod names (orders-0) or node names (rabbit@orders-0).")
        @Nullable List<String> nodes,
    @Default("automatic")
        @JsonPropertyDescription(
            "automatic: the broker syncs each new mirror at once. paced: the operator does, a few queues at a time. manual: only on request, or when a stop needs the copy.")
        SyncMode syncMode,
    @Min(1) @JsonPropertyDescription("Messages per batch of a sync. Default: the broker's, 4096.")
        @Nullable Integer syncBatchSize,
    @Default("when-synced")
        @JsonPropertyDescription(
            "Whether an unsynchronised mirror may take over when the leader fails. always keeps the queue up and loses the messages that the mirror lacks.")
        Promotion promoteOnFailure,
    @Default("when-synced")
        @JsonPropertyDescription(
            "Whether an unsynchronised mirror may take over when the leader is stopped.")
        Promotion promoteOnShutdown,
    @Size(max = 50)
        @ValidationRule(
            value = "self.all(k, !k.startsWith('ha-'))",
            message =
                "ha-* keys do not belong in definition: use mode, count, nodes, syncMode, syncBatchSize, promoteOnFailure and promoteOnShutdown")
        @JsonPropertyDescription(
            "Other policy keys, such as message-ttl, since only one policy applies to a queue.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, JsonNode> definition,
    @Default("Delete")
        @JsonPropertyDescription(
            "Whether deleting this resource clears the policy from the broker. Queues and messages stay either way.")
        DeletionPolicy deletionPolicy) {

  public HaPolicySpec {
    definition = requireNonNullElse(definition, Map.of());
  }

  public enum ApplyTo {
    all,
    queues,
    classic_queues
  }

  public enum Mode {
    all,
    exactly,
    nodes
  }

  public enum SyncMode {
    automatic,
    paced,
    manual
  }

  public enum Promotion {
    @JsonProperty("when-synced")
    whenSynced,
    always
  }

  public enum DeletionPolicy {
    Delete,
    Retain
  }
}
