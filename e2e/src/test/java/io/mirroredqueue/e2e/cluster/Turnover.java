package io.mirroredqueue.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Stopwatch;
import io.mirroredqueue.e2e.run.Wait;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Follows the replacement of pods, and fails if two are ever away at once. */
public final class Turnover {
  private final Cluster cluster;
  private final List<String> names;
  private final Map<String, String> original;
  private final Set<String> haveServed;
  private final Set<String> warnings = new TreeSet<>();
  private List<String> mostAway = List.of();

  /** Remembers the pods as they are, before the change that replaces them. */
  public Turnover(Cluster cluster) {
    this.cluster = cluster;
    names = cluster.podNames();
    original = cluster.pods().uids();
    haveServed = new HashSet<>(original.values());
  }

  public void awaitAllReplaced() {
    awaitReplaced(names);
  }

  public void awaitReplaced(List<String> pods) {
    var clock = new Stopwatch();
    Wait.until(
        pods + " are replaced",
        Wait.ROLLOUT,
        () -> {
          Status status = cluster.resource().status();
          warnings.addAll(status.warnings());
          List<String> away = away();
          if (away.size() > mostAway.size()) {
            mostAway = away;
          }
          assertThat(replaced())
              .as("replaced pods, while status says \"%s\"", status.message())
              .containsAll(pods);
          assertThat(away()).as("pods not yet back").isEmpty();
        });
    Steps.figure("time to replace " + pods.size() + " pods", clock);
    assertThat(mostAway).as("pods that were away at once").hasSizeLessThan(2);
  }

  public List<String> replaced() {
    Map<String, String> now = cluster.pods().uids();
    return names.stream().filter(name -> !original.get(name).equals(now.get(name))).toList();
  }

  /** Returns every warning that status showed meanwhile. */
  public Set<String> warnings() {
    return warnings;
  }

  // A pod that has served and then misses a probe on a busy machine was not taken away by anyone.
  private List<String> away() {
    List<Pod> pods = cluster.pods().list();
    pods.stream().filter(Pods::serves).forEach(pod -> haveServed.add(pod.getMetadata().getUid()));
    List<String> present =
        pods.stream()
            .filter(
                pod -> !Pods.terminating(pod) && haveServed.contains(pod.getMetadata().getUid()))
            .map(Pods::name)
            .toList();
    return names.stream().filter(name -> !present.contains(name)).toList();
  }
}
