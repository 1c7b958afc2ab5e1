package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.broker.RealPolicies;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.io.IOException;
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
    List<ObjectNode> meanings =
        RealPolicies.in(vhost.name()).stream()
            .filter(source -> source.path("definition").has("ha-mode"))
            .map(source -> RealPolicies.meaning(source, "always"))
            .toList();
    assertThat(meanings).hasSize(19);

    List<Resource> resources =
        IntStream.range(0, meanings.size())
            .mapToObj(i -> vhost.policy("real-" + i, spec(meanings.get(i))))
            .toList();

    IntStream.range(0, meanings.size())
        .forEach(i -> RealPolicies.assertArrives(resources.get(i), meanings.get(i), vhost));
  }

  private static ObjectNode spec(ObjectNode meaning) {
    ObjectNode spec = meaning.deepCopy().without("vhost");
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
