package io.mirroredqueue.e2e.chaos;

import static java.time.Duration.ofSeconds;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Wait;
import java.time.Duration;
import java.util.List;

/** The things that go wrong. Each undoes what a person would not have to. */
public enum Fault {
  POD_KILL,
  EVICTION,
  POWER_CUT,
  PARTITION,
  VOLUME_LOSS,
  SCALING,
  OPERATOR_KILL;

  /** Brokers notice a silent peer within 25 s. */
  private static final Duration UNTIL_NOTICED = ofSeconds(27);

  boolean hitsHost() {
    return this == POWER_CUT || this == PARTITION;
  }

  /** Strikes, and returns once the cause is over. */
  void strike(Cluster cluster, Pod victim, int scaledUp) {
    String pod = Pods.name(victim);
    String host = Pods.host(victim);
    switch (this) {
      case POD_KILL -> cluster.pods().kill(pod);
      case EVICTION -> cluster.pods().evict(pod);
      case VOLUME_LOSS -> cluster.pods().loseVolume(pod);
      case SCALING -> cluster.scale(cluster.podNames().size() == 3 ? scaledUp : 3);
      case OPERATOR_KILL -> Operator.kill();
      case POWER_CUT -> {
        Lab.powerOff(List.of(host));
        Lab.restore(List.of(host));
      }
      case PARTITION -> {
        Lab.partition(host);
        Wait.sleep(UNTIL_NOTICED);
        Lab.restore(List.of(host));
      }
    }
  }
}
