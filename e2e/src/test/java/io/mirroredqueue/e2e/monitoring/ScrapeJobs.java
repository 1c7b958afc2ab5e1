package io.mirroredqueue.e2e.monitoring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Json;
import java.util.List;
import java.util.Optional;

/** What the chart's PodMonitors ask for, as fixed targets: the pods that run now. */
public final class ScrapeJobs {
  private ScrapeJobs() {}

  public static List<JsonNode> of(Pods brokers) {
    return List.of(
        job("job_name: operator, scrape_interval: 2s, honor_labels: true", Operator.pods(), "http"),
        job("job_name: mirrored-queue-brokers, scrape_interval: 4s", brokers.list(), "prometheus"));
  }

  private static JsonNode job(String settings, List<Pod> pods, String portName) {
    ObjectNode job = Json.fields(settings);
    ArrayNode groups = job.putArray("static_configs");
    for (Pod pod : pods) {
      ObjectNode group = groups.addObject();
      group.putArray("targets").add(pod.getStatus().getPodIP() + ":" + port(pod, portName));
      ObjectNode labels =
          group
              .putObject("labels")
              .put("namespace", pod.getMetadata().getNamespace())
              .put("pod", Pods.name(pod));
      Optional.ofNullable(pod.getMetadata().getLabels().get("mirroredqueue.io/cluster"))
          .ifPresent(cluster -> labels.put("cluster", cluster));
    }
    return job;
  }

  private static int port(Pod pod, String name) {
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getPorts().stream())
        .filter(port -> name.equals(port.getName()))
        .findFirst()
        .orElseThrow(() -> new AssertionError(Pods.name(pod) + " has no port named " + name))
        .getContainerPort();
  }
}
