package io.mirroredqueue.e2e.bench;

import io.mirroredqueue.e2e.run.Steps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Collects samples, and prints their medians and ranges, with each subject's ratio to the first.
 */
public final class Results {
  private final Map<String, Map<String, List<Double>>> samples = new LinkedHashMap<>();

  /** A run that never ended counts as infinite. */
  public void add(String measure, String subject, double value) {
    samples
        .computeIfAbsent(measure, key -> new LinkedHashMap<>())
        .computeIfAbsent(subject, key -> new ArrayList<>())
        .add(value);
    Steps.figure(measure + ", " + subject, number(value));
  }

  public void add(String measure, String subject, Duration time) {
    add(measure + ", s", subject, time.toMillis() / 1000.0);
  }

  public void print() {
    System.out.printf("%nRESULTS: median (range, runs) and ratio to the first%n");
    samples.forEach(
        (measure, subjects) -> {
          System.out.println(measure);
          double first = median(subjects.values().iterator().next());
          subjects.forEach(
              (subject, values) ->
                  System.out.printf(
                      "  %-22s %8s  (%s to %s, %d)  %s%n",
                      subject,
                      number(median(values)),
                      number(Collections.min(values)),
                      number(Collections.max(values)),
                      values.size(),
                      ratio(median(values) / first)));
        });
  }

  private static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }

  private static String ratio(double value) {
    return Double.isFinite(value) ? number(value) + "x" : "";
  }

  private static String number(double value) {
    return Double.isInfinite(value)
        ? "never"
        : String.format(Locale.ROOT, value < 10 ? "%.2f" : "%.1f", value);
  }
}
