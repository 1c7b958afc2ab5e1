package io.mirroredqueue.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.e2e.broker.Copies;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Amqp;
import io.mirroredqueue.e2e.traffic.Backlog;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A scenario's own vhost: its policies, its queues, and the verdict on their copies. */
public final class Vhost {
  private final Cluster cluster;
  private final String name;
  private final Backlog backlog;
  private final List<Queues> groups = new ArrayList<>();
  private final List<Traffic> traffic = new ArrayList<>();
  private int declared;

  public Vhost(Cluster cluster, String name) {
    this.cluster = cluster;
    this.name = name;
    backlog = new Backlog(cluster.amqp(name));
  }

  public Cluster cluster() {
    return cluster;
  }

  public String name() {
    return name;
  }

  public Backlog backlog() {
    return backlog;
  }

  public void create() {
    cluster.api().put(Management.path("vhosts", name), "");
    cluster
        .api()
        .put(
            Management.path("permissions", name, cluster.login().username()),
            "configure: '.*', write: '.*', read: '.*'");
  }

  public Amqp amqp() {
    return cluster.amqp(name);
  }

  /** Applies a QueueMigration for this vhost alone. */
  public Resource migration(String resourceName, String fields) {
    ObjectNode spec = Json.fields("clusterRef: {name: " + Cluster.NAME + "}, " + fields);
    spec.putArray("vhosts").add(name);
    return new Resource(cluster.namespace(), "QueueMigration", "queuemigrations", resourceName)
        .apply(spec);
  }

  /** Returns each queue's type, as the broker has it now. */
  public Map<String, String> types() {
    return cluster
        .api()
        .get(Management.path("queues", name) + "?disable_stats=true")
        .valueStream()
        .collect(
            Collectors.toMap(
                queue -> queue.path("name").asText(),
                queue -> queue.path("type").asText(),
                (before, after) -> after));
  }

  /** Applies an HaPolicy for this vhost alone. */
  public Resource policy(String resourceName, String fields) {
    return policy(resourceName, Json.fields(fields));
  }

  public Resource policy(String resourceName, ObjectNode spec) {
    spec.putArray("vhosts").add(name);
    return cluster.policy(resourceName, spec);
  }

  /** Returns a policy as the broker has it, or a missing node. */
  public JsonNode brokerPolicy(String policy) {
    return cluster.api().get(Management.path("policies", name, policy));
  }

  public void awaitCleared(String policy) {
    Wait.until(
        "policy " + policy + " is cleared",
        Wait.REACTION,
        () -> assertThat(brokerPolicy(policy).isMissingNode()).as("it is gone").isTrue());
  }

  public void setPolicyByHand(String policy, String fields) {
    cluster.api().put(Management.path("policies", name, policy), fields);
    Steps.log("set policy " + policy + " by hand: " + fields);
  }

  /** Declares queues with their leaders on each pod in turn. */
  public Queues declare(String prefix, int count) {
    return declareClassic(prefix, count, cluster.podNames(), Map.of());
  }

  public Queues declareOn(String pod, String prefix, int count) {
    return declareOn(pod, prefix, count, Map.of());
  }

  public Queues declareOn(String pod, String prefix, int count, Map<String, Object> arguments) {
    return declareClassic(prefix, count, List.of(pod), arguments);
  }

  public Queues declareQuorum(String prefix) {
    return declare(prefix, 1, cluster.podNames(), Map.of("x-queue-type", "quorum"))
        .want(Wanted.synced(3));
  }

  private Queues declareClassic(
      String prefix, int count, List<String> pods, Map<String, Object> arguments) {
    var local = new TreeMap<>(arguments);
    local.put("x-queue-master-locator", "client-local");
    return declare(prefix, count, pods, local);
  }

  private Queues declare(
      String prefix, int count, List<String> pods, Map<String, Object> arguments) {
    Map<String, List<String>> byPod = new TreeMap<>();
    for (int i = 0; i < count; i++, declared++) {
      // Equal widths, so that no name is the beginning of another.
      byPod
          .computeIfAbsent(pods.get(declared % pods.size()), pod -> new ArrayList<>())
          .add(String.format(Locale.ROOT, "%s.%03d", prefix, declared));
    }
    byPod.forEach(
        (pod, names) ->
            cluster
                .amqp(name, pod)
                .with(
                    channel -> {
                      for (String queue : names) {
                        channel.queueDeclare(queue, true, false, false, arguments);
                      }
                    }));
    var queues =
        new Queues(byPod.values().stream().flatMap(List::stream).sorted().toList(), backlog);
    groups.add(queues);
    return queues;
  }

  public Traffic startTraffic(Queues... targets) {
    return startTraffic(amqp(), targets);
  }

  public Traffic startTraffic(Amqp through, Queues... targets) {
    var started =
        new Traffic(
            through, Stream.of(targets).flatMap(queues -> queues.names().stream()).toList());
    traffic.add(started);
    started.awaitFlowing();
    return started;
  }

  /** Starts traffic on every queue that has a backlog, and leaves the verdict on both to it. */
  public Traffic startTrafficBehindBacklog() {
    var started = new Traffic(cluster.amqp(name), backlog);
    traffic.add(started);
    started.awaitFlowing();
    return started;
  }

  public List<Copies> queues() {
    return cluster.api().queues(name);
  }

  public int depth(String queue) {
    var depth = new AtomicInteger();
    amqp().with(channel -> depth.set(channel.queueDeclarePassive(queue).getMessageCount()));
    return depth.get();
  }

  public void awaitDepth(String queue, int messages) {
    Wait.until(
        queue + " holds " + messages,
        Wait.REACTION,
        () -> assertThat(depth(queue)).isEqualTo(messages));
  }

  public void awaitCopies() {
    awaitCopies(Wait.REACTION);
  }

  public void awaitCopies(Duration limit) {
    awaitCopiesOn(cluster.podNames(), limit);
  }

  /** Waits until every queue has its wanted copies on these pods, and none elsewhere. */
  public void awaitCopiesOn(List<String> pods, Duration limit) {
    Wait.until(
        "rabbitmqctl shows the wanted copies in " + name,
        limit,
        () -> {
          assertCopies(queues(), pods);
          assertCopies(cluster.ctl().queues(name), pods);
        });
  }

  /** Checks the management API's view, which is cheap enough to poll. */
  public void assertCopies() {
    assertCopies(queues(), cluster.podNames());
  }

  private void assertCopies(List<Copies> listing, List<String> pods) {
    assertThat(groups).as("declared queues").isNotEmpty();
    Map<String, Copies> byName =
        listing.stream()
            .collect(Collectors.toMap(Copies::queue, queue -> queue, (before, moved) -> moved));
    List<String> faults = groups.stream().flatMap(group -> group.faults(byName, pods)).toList();
    if (!faults.isEmpty()) {
      throw new AssertionError(
          faults.size()
              + " queues are not as wanted on "
              + pods
              + ":"
              + String.join("", faults.subList(0, Math.min(8, faults.size()))));
    }
  }

  /** Waits for all nodes, then all copies, and only then for our own status to agree. */
  public void awaitWhole() {
    cluster.awaitMembers(Wait.RECOVERY);
    awaitCopies(Wait.RECOVERY);
    cluster.resource().awaitReady(Wait.RECOVERY);
  }

  /** Waits until the leaders per node differ by no more than a tenth, or one. */
  public void awaitBalancedLeaders() {
    Wait.until(
        "the leaders are balanced",
        Wait.RECOVERY,
        () -> {
          List<String> leaders = queues().stream().map(Copies::leader).toList();
          List<Integer> perPod =
              cluster.podNames().stream().map(pod -> Collections.frequency(leaders, pod)).toList();
          int most = Collections.max(perPod);
          assertThat(most - Collections.min(perPod))
              .as("the spread of leaders per pod %s", perPod)
              .isLessThanOrEqualTo(Math.max(1, most / 10));
        });
  }

  public void stopTraffic() {
    traffic.forEach(Traffic::stop);
  }

  public void delete() {
    if (name.equals("/")) {
      queues()
          .forEach(queue -> cluster.api().delete(Management.path("queues", name, queue.queue())));
    } else {
      cluster.api().delete(Management.path("vhosts", name));
    }
  }
}
