package io.mirroredqueue.e2e.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** JSON trees, which scenarios write in YAML's shorter flow style. */
public final class Json {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectMapper YAML = new YAMLMapper();

  private Json() {}

  /** Builds an object from the inside of a YAML flow mapping, such as {@code mode: all}. */
  public static ObjectNode fields(String fields) {
    return (ObjectNode) read(YAML, "{" + fields + "}");
  }

  public static JsonNode parse(String json) {
    return read(JSON, json);
  }

  public static JsonNode of(Object value) {
    return value == null ? MissingNode.getInstance() : JSON.valueToTree(value);
  }

  public static List<String> strings(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static JsonNode read(ObjectMapper mapper, String text) {
    try {
      return mapper.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot parse " + text, e);
    }
  }
}
