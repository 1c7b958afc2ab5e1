package io.mirroredqueue.e2e.bench;

import io.mirroredqueue.e2e.run.Command;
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

  public static Jvm operator(String pod) {
    return running("operator.jar").stream()
        .filter(jvm -> jvm.read("environ").contains("POD_NAME=" + pod + "\0"))
        .findFirst()
        .orElseThrow();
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
    return Long.parseLong(
            read("status")
                .lines()
                .filter(line -> line.startsWith(field))
                .findFirst()
                .orElseThrow()
                .replaceAll("\\D", ""))
        / 1024.0;
  }

  public void freeze() {
    Command.run(List.of("kill", "-STOP", Long.toString(process.pid())), "").succeeded();
  }

  public Duration cpu() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private String read(String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
