package io.mirroredqueue.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Grafana dashboard's queries, as they are with one cluster chosen. */
public final class Dashboard {
  private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");

  private final JsonNode model;
  private final Map<String, String> chosen;

  public Dashboard(String namespace, String cluster) throws IOException {
    model = Json.parse(Files.readString(Checkout.file("operator/chart/monitoring/dashboard.json")));
    chosen = Map.of("namespace", namespace, "cluster", cluster, "__rate_interval", "30s");
  }

  public void assertMenusOfferTheCluster(Prometheus prometheus) {
    Map<String, List<String>> menus = new HashMap<>();
    for (JsonNode variable : model.at("/templating/list")) {
      Matcher query = LABEL_VALUES.matcher(variable.path("query").asText());
      if (query.matches()) {
        menus.put(
            variable.path("name").asText(),
            prometheus.labelValues(expand(query.group(1)), query.group(2)));
      }
    }
    assertThat(menus).containsOnlyKeys("namespace", "cluster");
    menus.forEach((name, offered) -> assertThat(offered).contains(chosen.get(name)));
  }

  public void assertEveryQueryHasData(Prometheus prometheus) {
    List<String> queries = model.findValuesAsText("expr");
    assertThat(queries).as("the dashboard's queries").isNotEmpty();
    assertThat(queries.stream().filter(query -> prometheus.history(expand(query)).isEmpty()))
        .as("queries with no data")
        .isEmpty();
  }

  private String expand(String query) {
    return Pattern.compile("\\$(\\w+)")
        .matcher(query)
        .replaceAll(variable -> chosen.get(variable.group(1)));
  }
}
