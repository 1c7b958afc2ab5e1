package io.mirroredqueue.operator.metrics;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Condition;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** The operator's metrics. A series lasts only as long as the thing that it measures. */
public final class Metrics {
  static final String PREFIX = "mirroredqueue.";

  record Series(String name, Tags tags) {}

  private record Shown(Meter meter, AtomicLong value) {}

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Object, Map<Series, Shown>> byOwner = new HashMap<>();

  public Metrics() {
    leading(false);
  }

  public String scrape() {
    return registry.scrape();
  }

  public void leading(boolean leader) {
    show("leader", Map.of(new Series("operator.leader", Tags.empty()), leader ? 1 : 0));
  }

  MeterRegistry registry() {
    return registry;
  }

  /** Replaces all the gauges of one owner. */
  synchronized void show(Object owner, Map<Series, Integer> values) {
    var shown = byOwner.computeIfAbsent(owner, key -> new HashMap<>());
    List.copyOf(shown.keySet()).stream()
        .filter(series -> !values.containsKey(series))
        .forEach(series -> registry.remove(requireNonNull(shown.remove(series)).meter()));
    values.forEach(
        (series, value) ->
            shown.computeIfAbsent(series, key -> register(key, value)).value().set(value));
    if (shown.isEmpty()) {
      byOwner.remove(owner);
    }
  }

  static Map<Series, Integer> conditions(String name, Tags tags, List<Condition> conditions) {
    return conditions.stream()
        .collect(
            Collectors.toMap(
                condition -> new Series(name, tags.and("type", condition.getType())),
                condition -> condition.getStatus().equals("True") ? 1 : 0,
                (first, second) -> second,
                HashMap::new));
  }

  private Shown register(Series series, int first) {
    var value = new AtomicLong(first);
    return new Shown(
        Gauge.builder(PREFIX + series.name(), value, AtomicLong::get)
            .tags(series.tags())
            .register(registry),
        value);
  }
}
