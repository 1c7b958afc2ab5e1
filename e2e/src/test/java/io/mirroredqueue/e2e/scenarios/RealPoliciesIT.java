package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("compatibility")
@Order(6)
class RealPoliciesIT {
  private static final String INVALID_PATTERN = "^*\\.";
  private static final String BROKER_DEFAULTS =
      "ha-sync-mode: manual, ha-promote-on-failure: always, ha-promote-on-shutdown: when-synced";
  private static final Map<String, String> FIELDS =
      Map.of(
          "ha-mode",
          "mode",
          "ha-sync-mode",
          "syncMode",
          "ha-sync-batch-size",
          "syncBatchSize",
          "ha-promote-on-failure",
          "promoteOnFailure",
          "ha-promote-on-shutdown",
          "promoteOnShutdown");

  @Test
  @Tag("real-policies")
  void policiesFromPublicProjectsReachTheBrokerWithTheSameMeaning(Bench bench) throws IOException {
    Vhost vhost = bench.vhost();
    List<JsonNode> sources =
        Files.readAllLines(Path.of("src/test/resources/real-policies.jsonl")).stream()
            .map(Json::parse)
            .filter(line -> line.path("definition").has("ha-mode"))
            .toList();
    assertThat(sources).hasSize(19);
    List<ObjectNode> meanings =
        IntStream.range(0, sources.size()).mapToObj(i -> meaning(sources.get(i), i)).toList();

    List<Resource> resources =
        IntStream.range(0, sources.size())
            .mapToObj(i -> vhost.policy("real-" + i, spec(meanings.get(i))))
            .toList();

    for (int i = 0; i < sources.size(); i++) {
      ObjectNode meaning = meanings.get(i);
      if (meaning.path("pattern").asText().equals(INVALID_PATTERN)) {
        resources.get(i).awaitStalled("Rejected", Wait.REACTION);
      } else {
        resources.get(i).awaitReady();
        assertThat(vhost.brokerPolicy(meaning.path("name").asText()))
            .as("the policy from %s", sources.get(i).path("source"))
            .isEqualTo(meaning.put("vhost", vhost.name()));
      }
    }
  }

  /** Spells out the broker's defaults, and uses our node names and a name unique in the vhost. */
  private static ObjectNode meaning(JsonNode source, int number) {
    ObjectNode definition =
        Json.fields(BROKER_DEFAULTS).setAll((ObjectNode) source.path("definition"));
    JsonNode params = definition.path("ha-params");
    if (params.isArray()) {
      definition.set(
          "ha-params",
          Json.of(IntStream.range(0, params.size()).mapToObj(i -> "rabbit@orders-" + i).toList()));
    } else if (params.isTextual()) {
      definition.put("ha-params", params.asInt());
    }
    return Json.fields("")
        .put("name", source.path("name").asText() + "-" + number)
        .put("pattern", source.path("pattern").asText())
        .put("apply-to", source.path("apply-to").asText("all"))
        .put("priority", source.path("priority").asInt(0))
        .set("definition", definition);
  }

  private static ObjectNode spec(ObjectNode meaning) {
    ObjectNode spec = meaning.deepCopy();
    spec.set("applyTo", spec.remove("apply-to"));
    ObjectNode definition = spec.withObjectProperty("definition");
    FIELDS.forEach(
        (key, field) -> {
          if (definition.has(key)) {
            spec.set(field, definition.remove(key));
          }
        });
    JsonNode params = definition.remove("ha-params");
    if (params != null) {
      spec.set(params.isArray() ? "nodes" : "count", params);
    }
    return spec;
  }
}
