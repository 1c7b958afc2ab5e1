package io.mirroredqueue.broker.policy;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one HaPolicy wants of the broker.
 *
 * @param owner the resource's uid
 * @param resource the resource's name, for messages
 * @param adopt it may take over a hand-made policy of its name
 * @param gone the resource was deleted a moment ago; a successor may be about to appear
 * @param problem why the spec cannot be pushed, if that is already known
 */
public record Claim(
    String owner,
    String resource,
    Instant created,
    String name,
    List<String> vhosts,
    String pattern,
    String applyTo,
    int priority,
    Mirroring mirroring,
    @Nullable Integer syncBatchSize,
    Map<String, JsonNode> extra,
    boolean paced,
    boolean retain,
    boolean adopt,
    boolean gone,
    @Nullable Problem problem) {

  public static final String EVERY_VHOST = "*";

  /** Something that a person must mend. Kinds are spelled as in conditions. */
  public record Problem(Kind kind, String message) {
    public enum Kind {
      Rejected,
      UnknownNode,
      NameConflict,
      ForeignPolicy
    }
  }

  public static boolean covers(List<String> vhosts, String vhost) {
    return vhosts.contains(EVERY_VHOST) || vhosts.contains(vhost);
  }

  public List<PolicyId> targets(Snapshot snapshot) {
    return snapshot.vhosts().stream()
        .filter(vhost -> covers(vhosts, vhost))
        .map(vhost -> new PolicyId(vhost, name))
        .toList();
  }

  public List<String> missingVhosts(Snapshot snapshot) {
    return vhosts.stream()
        .filter(vhost -> !vhost.equals(EVERY_VHOST) && !snapshot.vhosts().contains(vhost))
        .toList();
  }

  /** The broker's form of this claim, with the given placement. */
  public Policy policy(String vhost, Mirroring placement) {
    var definition = new TreeMap<String, Object>(extra);
    definition.put("ha-mode", placement.mode().name().toLowerCase(Locale.ROOT));
    if (placement.mode() == Mirroring.Mode.EXACTLY) {
      definition.put("ha-params", placement.count());
    } else if (placement.mode() == Mirroring.Mode.NODES) {
      definition.put("ha-params", placement.nodes().stream().map(NodeNames::inBroker).toList());
    }
    definition.put("ha-sync-mode", mirroring.automatic() ? "automatic" : "manual");
    definition.put("ha-promote-on-failure", mirroring.unsafeOnFailure() ? "always" : "when-synced");
    definition.put(
        "ha-promote-on-shutdown", mirroring.unsafeOnShutdown() ? "always" : "when-synced");
    if (syncBatchSize != null) {
      definition.put("ha-sync-batch-size", syncBatchSize);
    }
    var json = new TreeMap<String, JsonNode>();
    definition.forEach((key, value) -> json.put(key, Json.MAPPER.valueToTree(value)));
    return new Policy(vhost, name, pattern, applyTo, priority, json);
  }
}
