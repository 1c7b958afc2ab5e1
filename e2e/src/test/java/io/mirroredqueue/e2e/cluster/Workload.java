package io.mirroredqueue.e2e.cluster;

import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.util.List;
import java.util.function.Predicate;

/** What faults are tried against: backlogs and live queues, under exactly 2 and under all. */
public final class Workload {
  public static final int DEPTH = 200;

  private final Vhost vhost;
  private final Queues[] live;
  private Traffic traffic;

  private Workload(Vhost vhost) {
    this.vhost = vhost;
    Resource two = vhost.policy("two", "pattern: '^two\\.', mode: exactly, count: 2");
    Resource all = vhost.policy("all", "pattern: '^all\\.', mode: all");
    two.awaitReady();
    all.awaitReady();
    vhost.declare("two.backlog", 6).want(Wanted.synced(2)).fill(DEPTH);
    vhost.declare("all.backlog", 3).want(Wanted.everywhere()).fill(DEPTH);
    live =
        new Queues[] {
          vhost.declare("two.live", 4).want(Wanted.synced(2)),
          vhost.declare("all.live", 2).want(Wanted.everywhere())
        };
  }

  public static Workload start(Vhost vhost) {
    var workload = new Workload(vhost);
    vhost.awaitCopies();
    workload.resume();
    return workload;
  }

  /** Declares queues whose one mirror lacks their backlog, so only the leader has it. */
  public static Queues behindOn(String pod, Vhost vhost) {
    Queues queues = vhost.declareOn(pod, "manual", 2).fill(DEPTH).want(Wanted.unsynced(2));
    vhost
        .policy("manual", "pattern: '^manual\\.', mode: exactly, count: 2, syncMode: manual")
        .awaitReady();
    vhost.awaitCopies();
    // From here on a stop may need one of them synchronised.
    return queues.want(Wanted.copies(2));
  }

  /** Starts the traffic again after a verdict. */
  public void resume() {
    traffic = vhost.startTraffic(live);
  }

  public Traffic traffic() {
    return traffic;
  }

  /** Waits until the cluster is whole, ends the traffic, and accounts for every confirmed id. */
  public Traffic.Outcome verify() {
    vhost.awaitWhole();
    return account(queue -> false);
  }

  /** Accounts for every confirmed id, except in queues that the user agreed to give up. */
  public Traffic.Outcome account(Predicate<String> givenUp) {
    Traffic.Outcome outcome = traffic.finish(givenUp);
    List<String> emptied = vhost.backlog().writeOff(givenUp);
    if (!emptied.isEmpty()) {
      vhost.backlog().fill(emptied, DEPTH);
    }
    vhost.backlog().verify();
    return outcome;
  }
}
