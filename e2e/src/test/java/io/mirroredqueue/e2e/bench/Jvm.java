package io.mirroredqueue.e2e.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One of the product's JVMs, read from the machine that runs the lab. */
public record Jvm(ProcessHandle process) {
  public static Jvm operator() {
    return running("operator.jar").get(0);
  }

  public static List<Jvm> running(String jar) {
    return ProcessHandle.allProcesses()
        .filter(
            process ->
                process
                    .info()
                    .commandLine()
                    .filter(line -> line.endsWith("/opt/mirroredqueue/" + jar))
                    .isPresent())
        .map(Jvm::new)
        .toList();
  }

  /** {@code VmRSS} is the resident size now, {@code VmHWM} its peak. */
  public double mebibytes(String field) {
    try (var lines = Files.lines(Path.of("/proc", Long.toString(process.pid()), "status"))) {
      return Long.parseLong(
              lines
                  .filter(line -> line.startsWith(field))
                  .findFirst()
                  .orElseThrow()
                  .replaceAll("\\D", ""))
          / 1024.0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Duration cpu() {
    return process.info().totalCpuDuration().orElseThrow();
  }
}
