package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Plugin;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Order(7)
class PluginImportIT {
  private static final String INVALID_PATTERN = "^*\\.";
  private static final String FEDERATION = "federation-upstream-set";

  @Test
  @Tag("plugin-import")
  void policiesFromPublicProjectsAreImportedAppliedAndReadBack(Bench bench) throws IOException {
    Vhost vhost = bench.vhost();
    Namespace namespace = vhost.cluster().namespace();
    List<String> lines =
        Files.readAllLines(Checkout.file("e2e/src/test/resources/real-policies.jsonl"));
    // Many share a name, and here they share a vhost too.
    Map<String, ObjectNode> sources = new LinkedHashMap<>();
    for (String line : lines) {
      var source = (ObjectNode) Json.parse(line);
      String name = source.path("name").asText() + "-" + sources.size();
      sources.put(name, source.put("name", name).put("vhost", vhost.name()));
    }

    Command imported =
        new Plugin(namespace)
            .answering(
                Json.of(Map.of("policies", sources.values())).toPrettyString(),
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
    assertThat(applied).hasSize(lines.size() - 1);
    for (JsonNode item : applied) {
      var resource = Resource.policy(namespace, item.at("/metadata/name").asText());
      String name = item.at("/spec/name").asText();
      ObjectNode source = sources.get(name);
      if (source.path("pattern").asText().equals(INVALID_PATTERN)) {
        resource.awaitStalled("Rejected", Wait.REACTION);
        continue;
      }
      if (source.path("definition").has(FEDERATION) && !federates(vhost.cluster())) {
        assertThat(resource.awaitStalled("Rejected", Wait.REACTION).message()).contains(FEDERATION);
        resource.edit("definition: {" + FEDERATION + ": null}");
        source.withObjectProperty("definition").remove(FEDERATION);
      }
      resource.awaitReady();
      assertThat(vhost.brokerPolicy(name))
          .as("the policy from %s", source.path("source"))
          .isEqualTo(expected(source));
    }
  }

  /** The broker knows federation's policy keys only while that plugin runs. */
  private static boolean federates(Cluster cluster) {
    return cluster
        .ctl()
        .eval("rabbit_registry:lookup_module(policy_validator, '" + FEDERATION + "').")
        .contains("{ok,");
  }

  private static ObjectNode expected(ObjectNode source) {
    ObjectNode definition =
        Json.fields(
                "ha-sync-mode: manual, ha-promote-on-failure: when-synced, ha-promote-on-shutdown: when-synced")
            .setAll((ObjectNode) source.path("definition"));
    JsonNode params = definition.path("ha-params");
    if (params.isArray()) {
      definition.set(
          "ha-params",
          Json.of(IntStream.range(0, params.size()).mapToObj(i -> "rabbit@orders-" + i).toList()));
    } else if (params.isTextual()) {
      definition.put("ha-params", params.asInt());
    }
    return source
        .deepCopy()
        .retain("vhost", "name", "pattern")
        .put("apply-to", source.path("apply-to").asText("all"))
        .put("priority", source.path("priority").asInt(0))
        .set("definition", definition);
  }
}
