package io.mirroredqueue.kubectl;

import static io.mirroredqueue.kubectl.StandInNodes.mirrored;
import static io.mirroredqueue.kubectl.StandInNodes.unmirrored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Planner;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.crds.ClusterStatus;
import io.mirroredqueue.crds.Conventions;
import io.mirroredqueue.kubectl.terminal.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
  private StandInNodes nodes;
  private StandInKubernetes kubernetes;
  private Path kubeconfig;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    nodes = new StandInNodes();
    kubernetes = new StandInKubernetes(nodes);
    kubeconfig = Files.writeString(folder.resolve("config"), kubernetes.kubeconfig());
  }

  @AfterEach
  void stop() {
    nodes.close();
    kubernetes.close();
  }

  @Test
  void statusTakesItsVerdictsFromTheBrokerNotFromTheRecord() {
    nodes.queues = List.of(mirrored("behind", false), unmirrored("lonely", false));
    var run = mq("status", "orders");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out())
        .containsPattern(
            "orders-0 +Running +- +west +1 +no +it holds the only synchronised copy of behind")
        .containsPattern("orders-2 .* yes +offline meanwhile: lonely");
  }

  @Test
  void aQueueThatIsDownNeedsAttentionThoughTheRecordSaysReady() {
    nodes.queues = List.of(unmirrored("lonely", true));
    var run = mq("status", "orders", "-o", "json");
    assertThat(run.exit()).isEqualTo(Exit.ATTENTION);
    assertThat(run.json().at("/problems/0").asText()).isEqualTo("1 queue down on orders-2: lonely");
  }

  @Test
  void withoutAPortForwardStatusNeverSaysThatANodeMayStop() {
    kubernetes.mayForward = false;
    var run = mq("status", "orders");
    assertThat(run.exit()).isEqualTo(Exit.ATTENTION);
    assertThat(run.err()).contains("pods/portforward");
    assertThat(run.out()).containsPattern("orders-0 +Unknown").doesNotContain("yes");
  }

  @Test
  void atRiskListsOnlyQueuesWithoutASecondFullCopy() {
    nodes.queues =
        List.of(mirrored("behind", false), mirrored("fine", true), unmirrored("lonely", false));
    var run = mq("queues", "orders", "--at-risk");
    assertThat(run.exit()).isEqualTo(Exit.ATTENTION);
    assertThat(run.out())
        .containsPattern("behind +classic +two +orders-0 +orders-1 +- +7 +unsynchronised")
        .containsPattern("lonely .* unmirrored")
        .doesNotContain("fine");
    assertThat(mq("queues", "orders").exit()).isZero();
  }

  @Test
  void controlCodesInNamesAreEscapedAndSurviveInJson() {
    var name = "a\033[2J\n" + (char) 0x9b + (char) 0x202e + (char) 0x7f;
    nodes.queues = List.of(mirrored(name, true));
    var json = mq("queues", "orders", "-o", "json");
    assertThat(json.json().at("/0/name").asText()).isEqualTo(name);
    assertThat(json.out() + mq("queues", "orders").out()).doesNotContainPattern("[^ -~\n]");
  }

  @Test
  void tenThousandQueuesAreAllListed() {
    nodes.queues = IntStream.range(0, 10_000).mapToObj(i -> mirrored("q" + i, true)).toList();
    var run = mq("queues", "orders");
    assertThat(run.err()).isEmpty();
    assertThat(run.out().lines().count()).isEqualTo(10_001);
  }

  @Test
  void syncTakesTheChosenQueuesAFewAtATime() {
    nodes.queues = Stream.of("a", "b", "c", "d").map(name -> mirrored(name, false)).toList();
    var run = mq("sync", "orders", "a", "b", "c");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.err()).contains("[0/3] Syncing 3 queues to orders-1", "[2/3]");
    assertThat(nodes.work).extracting(work -> work.tasks().size()).containsExactly(2, 1);
    assertThat(nodes.queues.get(3).synced()).isEmpty();
  }

  @Test
  void aLargeBatchOfTasksArrivesWhole() {
    kubernetes.cluster.withObject("/spec/sync").put("maxConcurrent", 5000);
    nodes.queues =
        IntStream.range(0, 5000).mapToObj(i -> mirrored("q".repeat(200) + i, false)).toList();
    var run = mq("sync", "orders");
    assertThat(run.out()).as(run.err()).contains("5000 of 5000");
  }

  @Test
  void syncStartsNothingDuringAnAlarmAndSaysWhy() {
    nodes.queues = List.of(mirrored("a", false));
    nodes.alarm = true;
    var run = mq("sync", "orders", "--timeout", "0s");
    run.assertFailed("timed out");
    assertThat(run.err()).contains("alarm");
    assertThat(nodes.work).isEmpty();
  }

  @Test
  void syncRefusesQueuesThatCannotBeSynchronised() {
    nodes.queues = List.of(unmirrored("lonely", false));
    mq("sync", "orders", "lonely").assertFailed("no policy mirrors lonely");
    mq("sync", "orders", "typo").assertFailed("there is no queue typo");
    mq("sync", "orders", "--vhost", "typo").assertFailed("there is no vhost typo");
  }

  @Test
  void restartUsesTheServersClockAndWaitsForEveryPod() {
    var run = mq("restart", "orders");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(kubernetes.patches)
        .extracting(patch -> patch.at("/spec/restartedAt").asText())
        .containsExactly(StandInKubernetes.NOW);
    assertThat(run.err()).contains("[1/3]", "[2/3]");
  }

  @Test
  void restartEndsWhenTheClusterStallsAndIsNotAskedOfAPausedOne() {
    kubernetes.restarts = false;
    kubernetes
        .cluster
        .withObject("/status")
        .put("summary", "orders-2 cannot start")
        .withObject("/conditions/0")
        .put("type", "Stalled");
    mq("restart", "orders").assertFailed("orders-2 cannot start");
    kubernetes.cluster.withObject("/spec").put("paused", true);
    mq("restart", "orders").assertFailed("is paused");
    assertThat(kubernetes.patches).hasSize(1);
  }

  @Test
  void exportLeavesOutWhatBelongsToThisCluster() {
    nodes.definitions =
        """
        {"users": [{"name": "mirroredqueue-operator"}, {"name": "app"}],
         "permissions": [{"user": "mirroredqueue-operator"}, {"user": "app"}],
         "topic_permissions": [{"user": "mirroredqueue-operator"}],
         "global_parameters": [{"name": "mirroredqueue.io/policy/1"}, {"name": "mqtt"}]}
        """;
    var run = mq("export", "orders");
    assertThat(run.out()).doesNotContain("mirroredqueue");
    assertThat(run.json().findValuesAsText("name")).containsExactly("app", "mqtt");
    assertThat(run.json().findValuesAsText("user")).containsExactly("app");
  }

  @Test
  void approveListsEveryQueueBeforeItAsks() {
    var id = loseVolumeWith(60);
    var run = answering("orders\n", "approve", "orders");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.err())
        .containsSubsequence("erased", "  q100", "  q159", "type the cluster's name");
    assertThat(kubernetes.patches)
        .extracting(
            patch -> patch.at("/metadata/annotations").path(Api.APPROVE_ANNOTATION).asText())
        .containsExactly(id);
  }

  @Test
  void approveListsEveryQueueOfANodeThatCannotStartToLeave() {
    nodes.stranded = List.of("orders-2");
    kubernetes.cluster.withObject("/spec").put("replicas", 2);
    raiseIncident(
        60,
        2,
        List.of(
            new PodFacts(
                "orders-2",
                "uid-orders-2",
                false,
                false,
                false,
                new PodFacts.Fault("not scheduled", false),
                null)));
    var run = mq("approve", "orders", "--yes");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.err()).contains("Removes orders-2", "  q159");
  }

  @Test
  void nothingIsApprovedWithoutAClearYesToTheCurrentIncident() {
    mq("approve", "orders", "--yes").assertFailed("nothing in orders waits");
    loseVolumeWith(60);
    assertThat(mq("approve", "orders").exit()).isEqualTo(Exit.FAILED);
    assertThat(answering("y\n", "approve", "orders").exit()).isEqualTo(Exit.FAILED);
    mq("approve", "orders", "--yes", "--incident", "old").assertFailed("not old");
    nodes.queues = nodes.queues.subList(0, 59);
    mq("approve", "orders", "--yes").assertFailed("cannot be listed");
    assertThat(kubernetes.patches).isEmpty();
  }

  @Test
  void aWrongNameNamespaceOrContextIsNamed() {
    mq("queues", "typo").assertFailed("no MirroredQueueCluster typo in namespace shop");
    mq("-n", "other", "status", "orders").assertFailed("in namespace other");
    mq("status", "orders", "--context", "billing").assertFailed("in namespace billing");
    mq("status", "orders", "--context", "typo").assertFailed("no context typo");
    assertThat(mq("status").exit()).isEqualTo(Exit.USAGE);
  }

  @Test
  void kubectlsHookCompletesCommandsOptionsAndClusters() {
    assertThat(complete("st")).containsExactly("status", ":4");
    assertThat(complete("queues", "orders", "--at")).containsExactly("--at-risk", ":4");
    assertThat(complete("status", "-o", "j")).containsExactly("json", ":4");
    assertThat(complete("status", "--kubeconfig", kubeconfig.toString(), ""))
        .containsExactly("orders", ":4");
    assertThat(complete("import", "")).containsExactly(":0");
    assertThat(mq("completion", "bash").out()).contains("-F _complete_kubectl-mq", "--at-risk");
  }

  private String loseVolumeWith(int queues) {
    nodes.blank = List.of("orders-2");
    return raiseIncident(queues, 3, List.of());
  }

  private String raiseIncident(int queues, int replicas, List<PodFacts> pods) {
    nodes.queues =
        IntStream.range(100, 100 + queues).mapToObj(i -> unmirrored("q" + i, true)).toList();
    var agents =
        StandInNodes.PODS.stream()
            .filter(pod -> !nodes.stranded.contains(pod))
            .collect(Collectors.toMap(pod -> pod, nodes::status));
    var facts =
        new ClusterFacts(
            NodeNames.first(replicas, "orders"),
            new Roster(null, StandInNodes.PODS),
            pods,
            agents,
            nodes.snapshot(),
            Set.of(),
            2,
            true,
            false,
            null,
            Instant.EPOCH);
    var incident = Planner.next(facts).incident();
    var listed =
        incident.queues().stream().limit(Conventions.LISTED_QUEUES).map(QueueId::toString).toList();
    kubernetes
        .cluster
        .withObject("/status")
        .putPOJO(
            "incident",
            new ClusterStatus.Incident(incident.id(), "VolumeLost", incident.message(), listed));
    return incident.id();
  }

  private static List<String> complete(String... words) {
    return Run.of(
            new byte[0],
            Stream.concat(Stream.of("__complete"), Stream.of(words)).toArray(String[]::new))
        .out()
        .lines()
        .toList();
  }

  private Run mq(String... args) {
    return answering("", args);
  }

  private Run answering(String input, String... args) {
    return Run.of(
        input.getBytes(UTF_8),
        Stream.concat(Stream.of(args), Stream.of("--kubeconfig", kubeconfig.toString()))
            .toArray(String[]::new));
  }
}
