package io.mirroredqueue.broker.upgrade;

import io.mirroredqueue.broker.plan.ClusterFacts;
import java.util.Set;

/** May a cluster's pods change their series? It is asked before their template changes. */
public sealed interface Upgrade {
  /** A person must act. */
  record Refused(String why) implements Upgrade {}

  record Waiting(String what) implements Upgrade {}

  /** Nothing stands in the way, but the broker's policies are not yet fit for RabbitMQ 4. */
  record Preparing(String what) implements Upgrade {}

  record Allowed() implements Upgrade {}

  /** {@code owners} are the uids of the cluster's HaPolicies. */
  static Upgrade judge(String from, String to, ClusterFacts facts, Set<String> owners) {
    return UpgradeGate.judge(from, to, facts, owners);
  }
}
