package io.mirroredqueue.kubectl.importing;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.Wording;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.yaml.snakeyaml.LoaderOptions;

/** Finds policies in JSON and YAML. Everything else in an export streams past unread. */
final class Documents {
  private static final Set<String> KEPT =
      Set.of(
          "apiVersion",
          "kind",
          "spec",
          "component",
          "vhost",
          "name",
          "pattern",
          "apply-to",
          "priority",
          "definition");
  private static final Set<String> LISTS = Set.of("policies", "parameters", "items");

  private final JsonParser parser;
  private final Source source;
  private final List<Found> found = new ArrayList<>();
  private final Set<String> clusters = new TreeSet<>();

  private Documents(JsonParser parser, Source source) {
    this.parser = parser;
    this.source = source;
  }

  static List<Found> json(Reader text, Source source) throws IOException {
    var factory =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    return new Documents(factory.createParser(text), source).read();
  }

  static List<Found> yaml(Reader text, Source source) throws IOException {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    // The plain factory reads an alias as the name of its anchor.
    var factory =
        new YAMLAnchorReplayingFactory(YAMLFactory.builder().loaderOptions(options).build(), null);
    return new Documents(factory.createParser(text), source).read();
  }

  /** A parser's complaint, less its advice to programmers. */
  static String cause(JsonProcessingException syntax) {
    return syntax
        .getOriginalMessage()
        .replaceFirst("(?s)(\\s*\\((start marker|for \\w+ starting) at|: enable `|\\n).*", "");
  }

  private List<Found> read() throws IOException {
    parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
    while (parser.nextToken() != null) {
      value(false);
    }
    if (clusters.size() > 1) {
      source
          .notes()
          .accept(
              source.name()
                  + ": its policies were for different clusters ("
                  + Wording.some(clusters)
                  + ") and now go to one");
    }
    return found;
  }

  private void value(boolean isPolicy) throws IOException {
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        value(isPolicy);
      }
    } else if (parser.currentToken() == JsonToken.START_OBJECT) {
      object(isPolicy);
    } else if (parser.currentToken() != JsonToken.VALUE_NULL && !parser.getText().isEmpty()) {
      throw source.broken(line(), "expected a policy or a manifest, but found a single value");
    }
  }

  private void object(boolean isPolicy) throws IOException {
    int line = line();
    var fields = Json.MAPPER.createObjectNode();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      var field = parser.currentName();
      parser.nextToken();
      if (LISTS.contains(field) && parser.currentToken().isStructStart()) {
        value(field.equals("policies"));
      } else if (KEPT.contains(field)) {
        fields.set(field, Json.MAPPER.readTree(parser));
      } else {
        parser.skipChildren();
      }
    }
    var kind = fields.path("kind").asText();
    if (fields.path("component").asText().equals("operator_policy")) {
      found.add(new Found(line, fields, true));
    } else if (isPolicy || fields.has("definition") || fields.has("pattern")) {
      found.add(new Found(line, fields, false));
    } else if (fields.path("apiVersion").asText().startsWith("rabbitmq.com/")
        && (kind.equals("Policy") || kind.equals("OperatorPolicy"))) {
      manifest(line, fields.path("spec"), kind.equals("OperatorPolicy"));
    } else if (fields.has("apiVersion") && !kind.endsWith("List")) {
      source.note(line, "skipped a manifest of kind " + kind + ": it is not a rabbitmq.com Policy");
    }
  }

  private void manifest(int line, JsonNode spec, boolean operatorPolicy) {
    if (!(spec instanceof ObjectNode fields)) {
      throw source.broken(line, "the Policy has no spec");
    }
    var cluster = fields.at("/rabbitmqClusterReference/name");
    if (cluster.isTextual()) {
      clusters.add(cluster.asText());
    }
    if (fields.has("applyTo")) {
      fields.set("apply-to", fields.get("applyTo"));
    }
    found.add(new Found(line, fields, operatorPolicy));
  }

  private int line() {
    return parser.currentTokenLocation().getLineNr();
  }
}
