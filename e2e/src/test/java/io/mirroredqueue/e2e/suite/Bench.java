package io.mirroredqueue.e2e.suite;

import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.SchedulingBlock;
import io.mirroredqueue.e2e.run.Options;
import io.mirroredqueue.e2e.run.Steps;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** What a scenario works with. Whatever it gets from here is undone when it ends. */
public final class Bench {
  private final String scenario;
  private final Clusters clusters;
  private final List<Vhost> vhosts = new ArrayList<>();
  private final Deque<Runnable> undo = new ArrayDeque<>();
  private Cluster cluster;

  Bench(String scenario, Clusters clusters) {
    this.scenario = scenario;
    this.clusters = clusters;
  }

  /**
   * Returns the scenario's own cluster if it has one, or else the shared one: three nodes, whole.
   */
  public Cluster cluster() {
    if (cluster == null) {
      cluster = clusters.shared();
    }
    return cluster;
  }

  /** Replaces the shared cluster with an empty namespace, for the scenario to create its own. */
  public Cluster ownCluster() {
    cluster = clusters.fresh();
    return cluster;
  }

  /** Offers the scenario's own cluster to those that follow. */
  public void shareCluster() {
    clusters.share();
  }

  /** Takes the shared cluster for a scenario that leaves it unfit for others. */
  public Cluster useUpCluster() {
    Cluster taken = cluster();
    clusters.retire();
    return taken;
  }

  public Vhost vhost() {
    return vhost(scenario);
  }

  public Vhost vhost(String name) {
    var vhost = new Vhost(cluster(), name);
    vhost.create();
    vhosts.add(vhost);
    return vhost;
  }

  /** Keeps the pod's next incarnation Pending until the block is lifted. */
  public SchedulingBlock keepPending(String pod) {
    var block = new SchedulingBlock(cluster().namespace(), pod);
    afterwards(block::lift);
    block.impose();
    return block;
  }

  public void stopOperator() {
    afterwards(Operator::start);
    Operator.stop();
  }

  public void afterwards(Runnable step) {
    undo.push(step);
  }

  void close(boolean failed) {
    vhosts.forEach(vhost -> tidy(vhost::stopTraffic));
    // First, because the logs of a host that is cut off cannot be read.
    tidy(Lab::restoreAll);
    if (failed) {
      clusters
          .current()
          .ifPresent(current -> tidy(() -> new Diagnostics(scenario, current).write()));
      if (Options.keep()) {
        clusters.freeze();
      }
    }
    undo.forEach(this::tidy);
    if (cluster != null && clusters.shareable() && !clusters.frozen()) {
      tidy(this::emptyCluster);
    }
  }

  private void emptyCluster() {
    cluster.namespace().kubectl("delete", "hapolicies,queuemigrations", "--all", "--wait=false");
    vhosts.forEach(Vhost::delete);
    cluster.namespace().kubectl("delete", "hapolicies", "--all", "--timeout=30s");
  }

  // A failed clean-up must neither hide the scenario's result nor stop the other steps.
  private void tidy(Runnable step) {
    try {
      step.run();
    } catch (AssertionError | RuntimeException e) {
      Steps.log("clean-up failed, so the cluster will be replaced: " + e);
      clusters.retire();
    }
  }
}
