package io.mirroredqueue.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.e2e.broker.Copies;
import io.mirroredqueue.e2e.kube.Kube;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Amqp;
import io.mirroredqueue.e2e.traffic.Backlog;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts one subject through the faults, each timed until the pods are ready and every copy is back.
 */
public final class Recovery {
  private static final int QUEUES = 100;
  private static final int DEPTH = 500;
  private static final Duration POLL = Duration.ofMillis(300);
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final List<String> LIVE = List.of("live.0", "live.1", "live.2");

  private final Subject subject;
  private final Backlog backlog;

  public Recovery(Subject subject) {
    this.subject = subject;
    backlog = new Backlog(subject.amqp());
  }

  public static double create(Subject subject) {
    return Clock.until(subject::create, POLL, LIMIT, () -> runs(subject, pod -> true));
  }

  public void fill() {
    subject.mirror("");
    List<String> queues = IntStream.range(0, QUEUES).mapToObj(i -> "q." + i).toList();
    subject
        .amqp()
        .with(
            channel -> {
              for (String queue : Stream.concat(LIVE.stream(), queues.stream()).toList()) {
                channel.queueDeclare(queue, true, false, false, null);
              }
            });
    backlog.fill(queues, DEPTH);
  }

  public double reschedule(int run) {
    String pod = subject.podNames().get((run + 1) % 3);
    return replace(
        List.of(pod),
        LIMIT,
        () -> subject.namespace().kubectl("delete", "pod", pod, "--wait=false"));
  }

  public double roll() {
    return replace(subject.podNames(), LIMIT.multipliedBy(2), subject::roll);
  }

  public double deleteAll() {
    return replace(
        subject.podNames(),
        LIMIT,
        () -> subject.namespace().kubectl("delete", "pods", "--all", "--wait=false"));
  }

  public double powerCut() {
    settle();
    Lab.powerOff(Kube.hosts());
    Instant cut = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    return Clock.until(
        Lab::restoreAll,
        POLL,
        LIMIT,
        () ->
            whole(
                pod ->
                    !Instant.parse(
                            pod.getStatus()
                                .getContainerStatuses()
                                .get(0)
                                .getState()
                                .getRunning()
                                .getStartedAt())
                        .isBefore(cut)));
  }

  /** Returns the longest wait for a confirm, of a publisher that writes to queues on all nodes. */
  public Duration silentDeath() {
    settle();
    Map<String, Long> perHost =
        subject.pods().stream().collect(Collectors.groupingBy(Pods::host, Collectors.counting()));
    Pod victim =
        subject.pods().stream()
            .filter(pod -> perHost.get(Pods.host(pod)) == 1 && !Operator.runsOn(Pods.host(pod)))
            .findFirst()
            .orElseThrow();
    String survivor =
        subject.podNames().stream()
            .filter(pod -> !pod.equals(Pods.name(victim)))
            .findFirst()
            .orElseThrow();
    Map<String, String> ledBy =
        subject.api(survivor).queues("/").stream()
            .filter(queue -> queue.queue().startsWith("live."))
            .collect(Collectors.toMap(Copies::queue, Copies::leader));
    assertThat(subject.api(survivor).queues("/"))
        .as("live queues %s with a copy on the victim", ledBy)
        .anyMatch(
            queue ->
                ledBy.containsKey(queue.queue()) && queue.holders().contains(Pods.name(victim)));
    // Straight to a survivor, so that the time is the cluster's and not the Service's.
    var traffic =
        new Traffic(
            new Amqp(() -> subject.addresses().ofPod(survivor, Amqp.PORT), subject.login(), "/"),
            LIVE);
    traffic.awaitFlowing();
    Lab.powerOff(List.of(Pods.host(victim)));
    Wait.quietlyUntil("messages flow again", LIMIT, traffic::awaitFlowing);
    Duration stall = traffic.stop().length();
    Lab.restoreAll();
    return stall;
  }

  public void assertNothingLost() {
    backlog.verify();
  }

  private double replace(List<String> pods, Duration limit, Runnable fault) {
    settle();
    Set<String> old =
        subject.pods().stream()
            .filter(pod -> pods.contains(Pods.name(pod)))
            .map(pod -> pod.getMetadata().getUid())
            .collect(Collectors.toSet());
    var traffic = new Traffic(subject.amqp(), LIVE);
    try {
      traffic.awaitFlowing();
      return Clock.until(
          fault, POLL, limit, () -> whole(pod -> !old.contains(pod.getMetadata().getUid())));
    } finally {
      traffic.stop();
    }
  }

  /**
   * Until leaders have stopped moving. The baseline may need a policy change to get its copies
   * back.
   */
  public void settle() {
    Wait.quietlyUntil(
        "all nodes run", LIMIT, () -> assertThat(runs(subject, pod -> true)).isTrue());
    if (subject instanceof Subject.Usual && !whole(pod -> true)) {
      subject.mirror("ha-sync-batch-size: " + (4000 + System.currentTimeMillis() % 97));
    }
    Wait.quietlyUntil(
        "the cluster is at rest",
        LIMIT,
        () -> {
          Set<Copies> before = Set.copyOf(subject.api(subject.podNames().get(0)).queues("/"));
          Wait.sleep(Duration.ofSeconds(1));
          assertThat(
                  whole(pod -> true)
                      && before.equals(
                          Set.copyOf(subject.api(subject.podNames().get(0)).queues("/"))))
              .isTrue();
        });
  }

  private boolean whole(Predicate<Pod> isNew) {
    if (!runs(subject, isNew)) {
      return false;
    }
    List<Copies> queues = subject.api(subject.podNames().get(0)).queues("/");
    return queues.size() == QUEUES + LIVE.size()
        && queues.stream().allMatch(queue -> queue.running() && !queue.synchronised().isEmpty());
  }

  private static boolean runs(Subject subject, Predicate<Pod> isNew) {
    return subject.pods().stream().filter(pod -> Pods.serves(pod) && isNew.test(pod)).count() == 3
        && subject.api(subject.podNames().get(0)).members().values().stream()
                .filter(running -> running)
                .count()
            == 3;
  }
}
