package io.mirroredqueue.crds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps docs/api.md what the CRDs say. */
class ApiReferenceTest {
  private static final Path PAGE = Path.of("../docs/api.md");

  @Test
  void theReferenceMatchesTheCrds(@TempDir Path scratch) throws IOException {
    var page =
        new StringBuilder(
            """
            # API reference

            Group `mirroredqueue.io/v1alpha1`; all kinds are namespaced. `kubectl explain` shows the same.
            Fields with Kubernetes' own types are listed without their parts.

            Generated from the CRDs by `mvn -pl crds test -Dcrds.write`.
            """);
    for (var kind :
        List.<Class<? extends HasMetadata>>of(
            MirroredQueueCluster.class, HaPolicy.class, QueueMigration.class)) {
      var schema =
          new ObjectMapper(new YAMLFactory())
              .readTree(CommittedCrdsTest.generate(kind, scratch))
              .at("/spec/versions/0/schema/openAPIV3Schema");
      page.append(
          "\n## %s\n\n%s\n".formatted(kind.getSimpleName(), schema.path("description").asText()));
      for (var part : List.of("spec", "status")) {
        page.append("\n| `%s.` | Type | Default | Meaning |\n|---|---|---|---|\n".formatted(part));
        rows(schema.at("/properties/" + part), "", page);
      }
    }
    if (Boolean.getBoolean("crds.write")) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE)
        .as("regenerate with: mvn -pl crds test -Dcrds.write")
        .hasContent(page.toString());
  }

  /** Kubernetes' own types come without descriptions, which ends the descent. */
  private static void rows(JsonNode object, String prefix, StringBuilder page) {
    var required = object.path("required").valueStream().map(JsonNode::asText).toList();
    for (var field : object.path("properties").properties()) {
      var schema = field.getValue();
      if (schema.has("description")) {
        var preset = schema.path("default");
        var fallback = preset.isMissingNode() || preset.isObject() ? "" : "`" + preset + "`";
        page.append(
            "| `%s` | %s | %s | %s |\n"
                .formatted(
                    prefix + field.getKey(),
                    type(schema),
                    required.contains(field.getKey()) ? "required" : fallback,
                    schema.path("description").asText().replace("<", "&lt;").replace("*", "\\*")));
        rows(schema, prefix + field.getKey() + ".", page);
        rows(schema.path("items"), prefix + field.getKey() + "[].", page);
      }
    }
  }

  private static String type(JsonNode schema) {
    if (schema.has("enum")) {
      return schema
          .path("enum")
          .valueStream()
          .map(value -> "`" + value.asText() + "`")
          .collect(Collectors.joining(", "));
    }
    if (schema.has("items")) {
      return "list of " + type(schema.path("items"));
    }
    return schema.has("additionalProperties") ? "map" : schema.path("type").asText("any");
  }
}
