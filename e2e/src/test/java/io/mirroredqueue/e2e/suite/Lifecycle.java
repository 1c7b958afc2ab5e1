package io.mirroredqueue.e2e.suite;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.mirroredqueue.e2e.run.Steps;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.opentest4j.TestAbortedException;

/** Gives each scenario its bench, and reports and cleans up after it. */
final class Lifecycle implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  private Bench bench;

  @Override
  public void beforeEach(ExtensionContext context) {
    bench = null;
    var method = context.getRequiredTestMethod();
    String name = method.getAnnotationsByType(Tag.class)[0].value();
    Steps.begin(name + ": " + method.getName());
    Clusters clusters =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Clusters.class, type -> new Clusters(), Clusters.class);
    assumeFalse(clusters.frozen(), "--keep preserves the cluster of a scenario that failed");
    bench = new Bench(name, clusters);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Throwable problem = context.getExecutionException().orElse(null);
    boolean failed = problem != null && !(problem instanceof TestAbortedException);
    Steps.log(
        problem == null ? "PASSED" : (failed ? "FAILED: " : "SKIPPED: ") + problem.getMessage());
    if (bench != null) {
      bench.close(failed);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Bench.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return bench;
  }
}
