package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Authority;
import io.mirroredqueue.e2e.install.Declared;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Scenarios
@Order(16)
class SamplesIT {
  private static final Path SAMPLES = Checkout.file("samples");

  /**
   * These install the operator from a user's registry. `./dev check` covers what it can of them.
   */
  private static final Set<String> INSTALLERS = Set.of("argocd", "flux", "kustomize");

  /** Several samples name their cluster `orders`, so each cluster gets a namespace of its own. */
  @Test
  @Tag("every-sample")
  @Tag(Selection.LONG)
  void everySampleBecomesReady(Bench bench, @TempDir Path folder) throws IOException {
    List<Path> clusters = new ArrayList<>();
    List<Path> additions = new ArrayList<>();
    for (Path sample : samples()) {
      boolean hasCluster = Files.readAllLines(sample).contains("kind: MirroredQueueCluster");
      (hasCluster ? clusters : additions).add(sample);
    }
    Path plain = SAMPLES.resolve("cluster.yaml");
    assertThat(clusters).contains(plain);
    assertThat(additions).isNotEmpty();

    for (Path sample : clusters) {
      var declared = new Declared(bench.ownCluster().namespace());
      if (sample.getFileName().toString().startsWith("tls")) {
        Authority.create(folder, declared.namespace().name())
            .store(declared.namespace(), "orders-tls");
      }
      prove(declared, sample);
      if (sample.equals(plain)) {
        additions.forEach(addition -> prove(declared, addition));
      }
    }
  }

  private static List<Path> samples() throws IOException {
    try (Stream<Path> files = Files.walk(SAMPLES)) {
      return files
          .filter(file -> file.toString().endsWith(".yaml"))
          .filter(file -> !INSTALLERS.contains(SAMPLES.relativize(file).getName(0).toString()))
          .sorted()
          .toList();
    }
  }

  private static void prove(Declared declared, Path sample) {
    declared.apply(sample);
    declared.awaitReady(SAMPLES.relativize(sample).toString());
  }
}
