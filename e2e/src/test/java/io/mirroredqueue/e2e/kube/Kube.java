package io.mirroredqueue.e2e.kube;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.mirroredqueue.e2e.run.Command;
import java.util.List;
import java.util.stream.Stream;

/** The Kubernetes cluster. Changes go through kubectl, as a user's do; polling uses the client. */
public final class Kube {
  public static final KubernetesClient CLIENT = new KubernetesClientBuilder().build();

  private Kube() {}

  public static String kubectl(String... arguments) {
    return attempt("", List.of(arguments)).succeeded();
  }

  public static Command attempt(String input, List<String> arguments) {
    return Command.run(Stream.concat(Stream.of("kubectl"), arguments.stream()).toList(), input);
  }

  /** Returns the names of the Kubernetes nodes that take ordinary pods. */
  public static List<String> hosts() {
    return CLIENT.nodes().list().getItems().stream()
        .filter(
            node ->
                node.getSpec().getTaints().stream()
                    .noneMatch(taint -> taint.getKey().endsWith("/control-plane")))
        .map(node -> node.getMetadata().getName())
        .toList();
  }
}
