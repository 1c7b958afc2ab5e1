package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.broker.RealPolicies;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Plugin;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Order(7)
class PluginImportIT {
  @Test
  @Tag("plugin-import")
  void policiesFromPublicProjectsAreImportedAppliedAndReadBack(Bench bench) throws IOException {
    Vhost vhost = bench.vhost();
    Namespace namespace = vhost.cluster().namespace();
    List<ObjectNode> sources = RealPolicies.in(vhost.name());

    Command imported =
        new Plugin(namespace)
            .answering(
                Json.of(Map.of("policies", sources)).toPrettyString(),
                "import",
                "-",
                "--cluster",
                Cluster.NAME);
    namespace.attemptWithInput(imported.succeeded(), "apply", "-f", "-").succeeded();

    assertThat(imported.errors().lines().filter(note -> note.contains("skipped")))
        .singleElement()
        .asString()
        .contains("ttl-policy");
    JsonNode applied = namespace.get("hapolicies").path("items");
    assertThat(applied).hasSize(sources.size() - 1);
    for (JsonNode item : applied) {
      ObjectNode source =
          sources.stream()
              .filter(policy -> policy.path("name").equals(item.at("/spec/name")))
              .findFirst()
              .orElseThrow();
      RealPolicies.assertArrives(
          Resource.policy(namespace, item.at("/metadata/name").asText()),
          RealPolicies.meaning(source, "when-synced"),
          vhost);
    }
  }
}
