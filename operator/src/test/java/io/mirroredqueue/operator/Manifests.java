package io.mirroredqueue.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.mirroredqueue.crds.HaPolicy;
import io.mirroredqueue.crds.MirroredQueueCluster;
import io.mirroredqueue.crds.QueueMigration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Resources as the API server would store them. The mock server fills in no defaults itself. */
public final class Manifests {
  public static final String NAMESPACE = "test";
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private Manifests() {}

  public static MirroredQueueCluster cluster(String spec) {
    return stored(MirroredQueueCluster.class, "orders", spec);
  }

  public static HaPolicy policy(String name, String spec) {
    return stored(HaPolicy.class, name, "clusterRef: {name: orders}, " + spec);
  }

  public static QueueMigration migration(String spec) {
    return stored(QueueMigration.class, "way-out", "clusterRef: {name: orders}, " + spec);
  }

  private static <R extends HasMetadata> R stored(Class<R> kind, String name, String spec) {
    var resource =
        yaml("metadata: {name: %s, namespace: %s}\nspec: {%s}".formatted(name, NAMESPACE, spec));
    try {
      var crd =
          yaml(
              Files.readString(
                  Path.of("../crds", HasMetadata.getFullResourceName(kind) + "-v1.yml")));
      fill(
          resource.path("spec"), crd.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return YAML.convertValue(resource, kind);
  }

  private static void fill(JsonNode value, JsonNode schema) {
    if (value instanceof ObjectNode object) {
      schema
          .path("properties")
          .forEachEntry(
              (field, property) -> {
                if (property.has("default")) {
                  object.putIfAbsent(field, property.get("default").deepCopy());
                }
                fill(object.path(field), property);
              });
    }
  }

  private static JsonNode yaml(String text) {
    return YAML.unmarshal(text, JsonNode.class);
  }
}
