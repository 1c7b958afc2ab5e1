package io.mirroredqueue.e2e.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Login;
import io.mirroredqueue.e2e.broker.Rabbitmqctl;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Amqp;
import java.util.List;

/** The steps of docs/adopting.md that move messages and clients, in either direction. */
public final class Move {
  private static final Login MOVER = new Login("mover", "lab-only");
  private static final String OLD_SERVICE = Baseline.NAME + "-old";

  /** A cluster as shovels, the Service and rabbitmqctl reach it. */
  private record Side(String name, String uri, String label, Rabbitmqctl ctl) {}

  private final Namespace namespace;
  private final String vhost;
  private final List<String> queues;
  private final String user;
  private final Side old;
  private final Side next;

  public Move(Baseline baseline, Cluster cluster, Amqp clients, List<String> queues) {
    namespace = cluster.namespace();
    vhost = clients.vhost();
    user = clients.login().username();
    this.queues = queues;
    String oldUri =
        "amqp://%s:%s@%s/%s".formatted(MOVER.username(), MOVER.password(), OLD_SERVICE, vhost);
    old = new Side(Baseline.NAME, oldUri, Baseline.LABEL, baseline.ctl());
    next = new Side(Cluster.NAME, "amqp:///" + vhost, "mirroredqueue.io/cluster", cluster.ctl());
  }

  /** Gives the shovels a way to the old cluster that outlasts the switch. */
  public void prepare() {
    namespace.kubectl("expose", "service", Baseline.NAME, "--name", OLD_SERVICE, "--port", "5672");
    old.ctl().run("add_user", MOVER.username(), MOVER.password());
    old.ctl().run("set_permissions", "-p", vhost, MOVER.username(), ".*", ".*", ".*");
  }

  public void forward() {
    move(old, next);
  }

  public void back() {
    move(next, old);
  }

  private void move(Side from, Side to) {
    startShovels(from, to);
    switchService(to);
    Wait.until(
        "no client is left on " + from.name(),
        Wait.RECOVERY,
        () -> {
          from.ctl().run("close_all_user_connections", user, "moved");
          assertThat(connectedUsers(from)).doesNotContain(user);
        });
    Wait.until(
        "the queues of " + from.name() + " are empty",
        Wait.RECOVERY,
        () ->
            assertThat(rows(from, "list_queues", "-p", vhost, "--silent", "messages"))
                .hasSameSizeAs(queues)
                .containsOnly("0"));
    queues.forEach(
        queue -> next.ctl().run("clear_parameter", "-p", vhost, "shovel", "move-" + queue));
    awaitShovels(0);
  }

  private void startShovels(Side from, Side to) {
    for (String queue : queues) {
      String shovel =
          Json.fields("ack-mode: on-confirm")
              .put("src-uri", from.uri())
              .put("src-queue", queue)
              .put("dest-uri", to.uri())
              .put("dest-queue", queue)
              .toString();
      next.ctl().run("set_parameter", "-p", vhost, "shovel", "move-" + queue, shovel);
    }
    awaitShovels(queues.size());
  }

  private void awaitShovels(int count) {
    Wait.until(
        count + " shovels are connected",
        Wait.REACTION,
        () -> assertThat(connectedUsers(old)).filteredOn(MOVER.username()::equals).hasSize(count));
  }

  private void switchService(Side to) {
    String patch =
        "[{\"op\": \"replace\", \"path\": \"/spec/selector\", \"value\": {\"%s\": \"%s\"}}]"
            .formatted(to.label(), to.name());
    namespace.kubectl("patch", "service", Baseline.NAME, "--type=json", "-p", patch);
    Wait.until(
        "the Service leads to " + to.name(),
        Wait.REACTION,
        () -> {
          String pods =
              namespace.kubectl(
                  "get",
                  "endpointslices",
                  "-l",
                  "kubernetes.io/service-name=" + Baseline.NAME,
                  "-o",
                  "jsonpath={..targetRef.name}");
          assertThat(pods.split(" ", -1))
              .hasSize(3)
              .allMatch(pod -> pod.startsWith(to.name() + "-"));
        });
  }

  private static List<String> connectedUsers(Side side) {
    return rows(side, "list_connections", "--silent", "user");
  }

  private static List<String> rows(Side side, String... command) {
    return side.ctl().run(command).lines().map(String::strip).toList();
  }
}
