package io.mirroredqueue.e2e.broker;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;

/** Policies as they stand in public projects, and what each means in the broker's terms. */
public final class RealPolicies {
  public static final String INVALID_PATTERN = "^*\\.";

  private RealPolicies() {}

  /** Many share a name, and here they share a vhost too, so each name gets a number. */
  public static List<ObjectNode> in(String vhost) throws IOException {
    List<String> lines =
        Files.readAllLines(Checkout.file("e2e/src/test/resources/real-policies.jsonl"));
    return IntStream.range(0, lines.size())
        .mapToObj(
            i -> {
              var source = (ObjectNode) Json.parse(lines.get(i));
              return source.put("name", source.path("name").asText() + "-" + i).put("vhost", vhost);
            })
        .toList();
  }

  /** Spells out the defaults, and uses our node names. */
  public static ObjectNode meaning(ObjectNode source, String promoteOnFailure) {
    ObjectNode definition =
        Json.fields(
                "ha-sync-mode: manual, ha-promote-on-shutdown: when-synced, ha-promote-on-failure: "
                    + promoteOnFailure)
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

  public static void assertArrives(Resource resource, ObjectNode meaning, Vhost vhost) {
    if (meaning.path("pattern").asText().equals(INVALID_PATTERN)) {
      resource.awaitStalled("Rejected", Wait.REACTION);
    } else {
      resource.awaitReady();
      assertThat(vhost.brokerPolicy(meaning.path("name").asText())).isEqualTo(meaning);
    }
  }
}
