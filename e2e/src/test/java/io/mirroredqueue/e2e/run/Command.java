package io.mirroredqueue.e2e.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program that has run to its end. */
public record Command(List<String> line, int exitCode, String output, String errors) {
  private static final Duration LONGEST = ofMinutes(5);

  public static Command run(List<String> line, String input) {
    try {
      // Files, because a daemon that the program starts would hold a pipe open.
      Path output = Files.createTempFile("e2e", ".out");
      Path errors = Files.createTempFile("e2e", ".err");
      try {
        Process process =
            new ProcessBuilder(line)
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try (OutputStream stdin = process.getOutputStream()) {
          stdin.write(input.getBytes(UTF_8));
        }
        if (!process.waitFor(LONGEST.toSeconds(), TimeUnit.SECONDS)) {
          process.destroyForcibly();
          throw new AssertionError(String.join(" ", line) + " hung: " + read(errors));
        }
        return new Command(line, process.exitValue(), read(output), read(errors));
      } finally {
        Files.delete(output);
        Files.delete(errors);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  /** Returns the output of a program that must have succeeded. */
  public String succeeded() {
    if (exitCode != 0) {
      throw new AssertionError(
          String.join(" ", line) + " exited with " + exitCode + ": " + errors + output);
    }
    return output.strip();
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
