package io.mirroredqueue.e2e.run;

import java.time.Duration;
import java.util.Optional;

/** The options of a run, which {@code ./dev e2e --name value} passes as {@code -De2e.name}. */
public final class Options {
  private Options() {}

  public static Optional<String> get(String name) {
    return Optional.ofNullable(System.getProperty("e2e." + name)).filter(value -> !value.isBlank());
  }

  public static boolean keep() {
    return get("keep").map(Boolean::parseBoolean).orElse(false);
  }

  /** Reads a length of time such as {@code 90}, {@code 90s}, {@code 45m} or {@code 2h}. */
  public static Optional<Duration> duration(String name) {
    return get(name)
        .map(
            value -> {
              if (!value.matches("\\d+[smh]?")) {
                throw new IllegalArgumentException(
                    "--" + name + " takes a time such as 90s, 45m or 2h, not " + value);
              }
              return Duration.parse("PT" + value + (value.matches("\\d+") ? "s" : ""));
            });
  }

  public static int number(String name, int otherwise) {
    return get(name).map(Integer::parseInt).orElse(otherwise);
  }
}
