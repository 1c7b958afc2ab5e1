package io.mirroredqueue.e2e.kube;

import io.mirroredqueue.e2e.run.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The lab API server's record of what the operator asked of it. */
public final class AuditLog {
  private static final Set<String> READS = Set.of("get", "list", "watch");

  private AuditLog() {}

  /** Returns the operator's writes since a moment, lease renewals aside. */
  public static List<String> operatorWritesSince(Instant start) {
    try (Stream<String> lines = Files.lines(Lab.state().resolve("log/audit.jsonl"))) {
      // The last line may be half written.
      return lines
          .filter(line -> line.contains(Operator.USER) && line.endsWith("}}"))
          .map(Json::parse)
          .filter(entry -> entry.at("/user/username").asText().equals(Operator.USER))
          .filter(entry -> !READS.contains(entry.path("verb").asText()))
          .filter(entry -> !entry.at("/objectRef/resource").asText().equals("leases"))
          .filter(
              entry ->
                  Instant.parse(entry.path("requestReceivedTimestamp").asText()).isAfter(start))
          .map(entry -> entry.path("verb").asText() + " " + entry.path("requestURI").asText())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
