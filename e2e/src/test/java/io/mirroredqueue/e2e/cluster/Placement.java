package io.mirroredqueue.e2e.cluster;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Which hosts the pods are on. A host's failure is one fault only if it holds one pod. */
public record Placement(Cluster cluster) {
  /** Moves pods that share a host, as after a drain, to hosts that have none. */
  public void spread() {
    List<String> hosts = Kube.hosts();
    for (int moves = 0; moves < hosts.size(); moves++) {
      Map<String, List<Pod>> byHost = byHost();
      Optional<List<Pod>> crowd =
          byHost.values().stream().filter(pods -> pods.size() > 1).findFirst();
      if (crowd.isEmpty() || byHost.size() == hosts.size()) {
        return;
      }
      cluster.pods().delete(Pods.name(crowd.get().get(0)));
      cluster.awaitWhole();
    }
  }

  public List<Pod> alone() {
    return byHost().values().stream()
        .filter(pods -> pods.size() == 1)
        .map(pods -> pods.get(0))
        .toList();
  }

  /** Returns a pod whose host can fail while the operator watches. */
  public Pod aloneAndAwayFromOperator() {
    spread();
    return alone().stream()
        .filter(pod -> !Operator.runsOn(Pods.host(pod)))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no pod has a host to itself"));
  }

  private Map<String, List<Pod>> byHost() {
    return cluster.pods().list().stream()
        .collect(Collectors.groupingBy(Pods::host, TreeMap::new, Collectors.toList()));
  }
}
