package io.mirroredqueue.e2e.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.suite.Bench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The operator's Helm release, which a scenario may change or remove. */
public final class Installation {
  public static final Path CHART = Checkout.file("operator/chart");
  static final String NAME = "mirrored-queue-operator";

  /** They hold the tags of the only images that the nodes have. */
  private final JsonNode values = Json.parse(helm("", "get", "values", NAME, "-o", "json"));

  private Installation() {}

  /** Puts the release back as it is now when the scenario ends. */
  public static Installation borrow(Bench bench) {
    var installation = new Installation();
    bench.afterwards(() -> installation.install(CHART, ""));
    return installation;
  }

  public static Path packageInto(Path empty) throws IOException {
    helm("", "package", CHART.toString(), "--destination", empty.toString());
    try (Stream<Path> files = Files.list(empty)) {
      return files.findFirst().orElseThrow();
    }
  }

  public String value(String path) {
    return values.requiredAt("/" + path).asText();
  }

  /** Installs or upgrades, with these top-level values in place of the original ones. */
  public void install(Path chart, String changes) {
    ObjectNode wanted = values.deepCopy();
    wanted.setAll(Json.fields(changes));
    var line =
        new ArrayList<>(
            List.of(
                "upgrade",
                "--install",
                NAME,
                chart.toString(),
                "--create-namespace",
                "--history-max=3",
                "--values=-"));
    // Helm 4 applies on the server, and would refuse to undo what kubectl has set.
    if (!helm("", "version", "--short").startsWith("v3")) {
      line.add("--force-conflicts");
    }
    helm(wanted.toString(), line.toArray(String[]::new));
    Steps.log("installed " + chart.getFileName() + " {" + changes + "}");
    Replicas.awaitRunning(wanted.required("replicas").asInt());
  }

  public void uninstall() {
    helm("", "uninstall", NAME);
    Replicas.awaitGone();
  }

  private static String helm(String input, String... arguments) {
    return Command.run(
            Stream.concat(
                    Stream.of("helm", "--namespace", Operator.NAMESPACE.name()),
                    Stream.of(arguments))
                .toList(),
            input)
        .succeeded();
  }
}
