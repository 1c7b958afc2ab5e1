package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.kubectl.terminal.Failure;
import io.mirroredqueue.kubectl.terminal.Terminal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How long a command follows its work, and the progress that it prints meanwhile. */
final class Patience {
  private static final Duration POLL = Duration.ofMillis(500);

  static final class Span implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      try {
        return Duration.parse("PT" + text);
      } catch (DateTimeParseException e) {
        throw new TypeConversionException("'" + text + "' is not a time such as 90s, 10m or 1h30m");
      }
    }
  }

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = Span.class,
      description = "Stop waiting after this long, such as 90s. Default: 1h.")
  Duration timeout = Duration.ofHours(1);

  private final long began = System.nanoTime();
  private String last = "";

  /** Prints the progress if it is news, and waits for the next look. */
  void pause(Terminal terminal, String progress, String afterwards) throws InterruptedException {
    if (!progress.equals(last)) {
      terminal.note(progress);
      last = progress;
    }
    if (Duration.ofNanos(System.nanoTime() - began).compareTo(timeout) >= 0) {
      throw new Failure("timed out; " + afterwards);
    }
    Thread.sleep(POLL.toMillis());
  }
}
