package io.mirroredqueue.kubectl.importing;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.HaPolicySpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An HaPolicy as a file has it. The resource class would load the Kubernetes client. */
public record Manifest(String apiVersion, String kind, Metadata metadata, HaPolicySpec spec) {
  private static final int READABLE_PART = 100;

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Metadata(String name, @Nullable String namespace) {}

  public static List<Manifest> all(
      List<Found> found, Source source, String cluster, @Nullable String namespace) {
    var policies = new LinkedHashMap<PolicyId, Translation>();
    for (var each : found) {
      var policy = new Translation(each, source);
      var earlier = each.operatorPolicy() ? null : policies.remove(policy.id());
      if (earlier != null) {
        policy.note(
            "replaces the one of the same name on line " + earlier.line() + ", as in the broker");
      }
      policy
          .reasonToSkip()
          .ifPresentOrElse(
              reason -> policy.note("skipped: " + reason), () -> policies.put(policy.id(), policy));
    }
    var pods = PodMapping.of(policies.values().stream().map(Translation::nodes).toList(), cluster);
    return policies.values().stream()
        .map(
            policy ->
                new Manifest(
                    Api.GROUP + "/" + Api.VERSION,
                    "HaPolicy",
                    new Metadata(objectName(cluster, policy.id()), namespace),
                    policy.spec(cluster, pods)))
        .toList();
  }

  /** Depends on nothing else in the file, so that separate imports never overwrite each other. */
  private static String objectName(String cluster, PolicyId policy) {
    var plain = cluster + "-" + policy.name();
    var readable =
        (plain + "-" + policy.vhost()).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    readable =
        readable.substring(0, Math.min(READABLE_PART, readable.length())).replaceFirst("-$", "");
    return policy.vhost().equals("/") && readable.equals(plain)
        ? plain
        : readable + "-" + Json.digest(policy).substring(0, 8);
  }
}
