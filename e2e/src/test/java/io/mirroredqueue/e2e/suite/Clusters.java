package io.mirroredqueue.e2e.suite;

import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Options;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.util.Optional;

/** Keeps one RabbitMQ cluster running at a time, and passes it from scenario to scenario. */
final class Clusters implements AutoCloseable {
  private Cluster current;
  private boolean shareable;
  private boolean frozen;

  Clusters() {
    // Those that an interrupted run, or one with --keep, left behind.
    Namespace.all().forEach(Namespace::discard);
  }

  Cluster shared() {
    if (!shareable || !whole()) {
      fresh().create("").awaitWhole();
      share();
    }
    return current;
  }

  Cluster fresh() {
    discard();
    current = new Cluster(Namespace.create());
    return current;
  }

  void share() {
    shareable = true;
  }

  void retire() {
    shareable = false;
  }

  boolean shareable() {
    return shareable;
  }

  void freeze() {
    frozen = true;
  }

  boolean frozen() {
    return frozen;
  }

  Optional<Cluster> current() {
    return Optional.ofNullable(current);
  }

  @Override
  public void close() {
    if (Options.keep()) {
      current()
          .ifPresent(
              cluster ->
                  Steps.log(
                      "kept namespace " + cluster.namespace().name() + " until the next run"));
    } else {
      discard();
    }
  }

  private boolean whole() {
    if (current.podNames().size() != 3) {
      return false;
    }
    try {
      Wait.quietlyUntil(
          "the shared cluster is whole",
          Wait.REACTION,
          () -> {
            current.resource().status().assertCurrent(Status::assertReady);
            current.assertMembers();
          });
      return true;
    } catch (AssertionError broken) {
      Steps.log("replacing the shared cluster. " + broken.getMessage());
      return false;
    }
  }

  private void discard() {
    Optional<Cluster> old = current();
    current = null;
    shareable = false;
    old.ifPresent(cluster -> cluster.namespace().discard());
  }
}
