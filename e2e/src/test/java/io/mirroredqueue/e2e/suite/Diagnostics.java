package io.mirroredqueue.e2e.suite;

import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Steps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Saves what is needed to understand a failure once its namespace is gone. */
final class Diagnostics {
  private final Path folder;
  private final Cluster cluster;

  Diagnostics(String scenario, Cluster cluster) {
    folder = Path.of("target", "diagnostics", scenario).toAbsolutePath();
    this.cluster = cluster;
  }

  void write() {
    Command.run(List.of("rm", "-rf", folder.toString()), "").succeeded();
    Namespace namespace = cluster.namespace();
    Command overview = namespace.attempt("get", "mqc,hap,qmig,pods,pvc", "-o", "wide");
    System.out.println(overview.output());
    save("overview.txt", overview);
    save("resources.yaml", namespace.attempt("get", "mqc,hap,qmig", "-o", "yaml"));
    save(
        "children.yaml",
        namespace.attempt(
            "get", "statefulsets,services,configmaps,pdb,networkpolicies,pvc", "-o", "yaml"));
    save("pods.yaml", namespace.attempt("get", "pods", "-o", "yaml"));
    save("events.txt", namespace.attempt("get", "events", "--sort-by=.metadata.creationTimestamp"));
    saveLogs("operator", Operator.NAMESPACE, Operator.DEPLOYMENT);
    cluster.pods().list().stream().map(Pods::name).forEach(pod -> saveLogs(pod, namespace, pod));
    Steps.log("diagnostics are in " + folder);
  }

  private void saveLogs(String name, Namespace namespace, String source) {
    save(name + ".log", namespace.attempt("logs", source, "--timestamps", "--request-timeout=15s"));
    Command previous =
        namespace.attempt("logs", source, "--timestamps", "--request-timeout=15s", "--previous");
    if (previous.exitCode() == 0) {
      save(name + ".previous.log", previous);
    }
  }

  private void save(String file, Command command) {
    try {
      Files.createDirectories(folder);
      Files.writeString(folder.resolve(file), command.output() + command.errors());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
