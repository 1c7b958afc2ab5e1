package io.mirroredqueue.kubectl.connect;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which Kubernetes cluster and namespace the user means. What is null is chosen as kubectl would.
 */
public record Kubeconfig(
    @Nullable Path file, @Nullable String context, @Nullable String namespace) {
  @FunctionalInterface
  public interface Work {
    int run(ClusterResource cluster, Nodes nodes) throws IOException, InterruptedException;
  }

  public int withCluster(String name, Work work) throws IOException, InterruptedException {
    var config = config();
    try (var client = new KubernetesClientBuilder().withConfig(config).build()) {
      var cluster = new ClusterResource(client, name);
      try (var nodes = new Nodes(client, cluster)) {
        return work.run(cluster, nodes);
      }
    } catch (KubernetesClientException e) {
      throw failure(config, e);
    }
  }

  public List<String> clusterNames() {
    var config = config();
    try (var client = new KubernetesClientBuilder().withConfig(config).build()) {
      return ClusterResource.names(client);
    } catch (KubernetesClientException e) {
      throw failure(config, e);
    }
  }

  private Config config() {
    if (file != null) {
      if (!Files.isRegularFile(file)) {
        throw new Failure("there is no kubeconfig at " + file);
      }
      System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, file.toString());
    }
    Config config;
    try {
      config = Config.autoConfigure(context);
    } catch (RuntimeException e) {
      throw new Failure(
          "cannot read the kubeconfig: " + Failure.describe(e).lines().findFirst().orElse(""));
    }
    // The client would fall back on another context, or on a guessed address.
    var current = config.getCurrentContext();
    if (context != null && (current == null || !context.equals(current.getName()))) {
      throw new Failure("the kubeconfig has no context " + context);
    }
    if (current == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
      throw new Failure("no Kubernetes context is set: use KUBECONFIG, --kubeconfig or --context");
    }
    config.setNamespace(
        requireNonNullElse(namespace, requireNonNullElse(config.getNamespace(), "default")));
    config.setRequestRetryBackoffLimit(1);
    return config;
  }

  private static Failure failure(Config config, KubernetesClientException e) {
    return new Failure(
        e.getCode() > 0
            ? ClusterResource.refusal(e)
            : "cannot reach Kubernetes at " + config.getMasterUrl() + ": " + Failure.describe(e));
  }
}
