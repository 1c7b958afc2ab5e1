package io.mirroredqueue.broker;

import static io.mirroredqueue.broker.GivenQueue.id;

import io.mirroredqueue.broker.plan.ClusterFacts;
import io.mirroredqueue.broker.plan.Incident;
import io.mirroredqueue.broker.plan.Planner;
import io.mirroredqueue.broker.plan.PodFacts;
import io.mirroredqueue.broker.plan.Roster;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.protocol.Task;
import io.mirroredqueue.broker.snapshot.Features;
import io.mirroredqueue.broker.snapshot.Migrations;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.NodeView;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds a cluster for a test: whole and running, unless told otherwise. Node 0 is mq-0. */
public final class Given {
  private final List<String> members;
  private final List<Queue> queues = new ArrayList<>();
  private final Map<String, Phase> phases = new TreeMap<>();
  private final Map<String, Stopping> stopping = new HashMap<>();
  private final Map<String, Long> lastInCluster = new HashMap<>();
  private final Map<String, PodFacts.Fault> faults = new HashMap<>();
  private final List<NodeView.Job> jobs = new ArrayList<>();
  private final List<Policy> policies = new ArrayList<>();
  private final List<Ownership> notes = new ArrayList<>();
  private List<String> vhosts = List.of("/");
  private List<String> closed = List.of();
  private List<String> alarms = List.of();
  private List<String> outdated = List.of();
  private List<String> apart = List.of();
  private List<String> silent = List.of();
  private List<QueueId> deep = List.of();
  private List<String> wanted;
  private Roster roster;
  private String approved;
  private Features features = new Features(List.of(), false, List.of());
  private Migrations migrations = Migrations.NONE;
  private String version = "3.13.7";
  private boolean wantsKhepri;
  private long since;
  private final Instant now = Instant.ofEpochSecond(3600);

  private Given(int size) {
    members = NodeNames.first(size, "mq");
    wanted = members;
    roster = new Roster(null, members);
    members.forEach(node -> phases.put(node, Phase.RUNNING));
  }

  public static Given cluster(int size, GivenQueue... queues) {
    return new Given(size).with(queues);
  }

  public static String name(int ordinal) {
    return "mq-" + ordinal;
  }

  public static List<String> names(int... ordinals) {
    return IntStream.of(ordinals).mapToObj(Given::name).toList();
  }

  public Given with(GivenQueue... more) {
    Stream.of(more).map(GivenQueue::build).forEach(queues::add);
    return this;
  }

  public Given in(Phase phase, int... nodes) {
    names(nodes).forEach(node -> phases.put(node, phase));
    return this;
  }

  /** Their pods exist, and nothing in them answers. */
  public Given absent(int... nodes) {
    names(nodes).forEach(phases::remove);
    return this;
  }

  public Given holding(int... nodes) {
    names(nodes).forEach(node -> stopping.put(node, Stopping.HOLDING));
    return this;
  }

  public Given leaving(int node) {
    stopping.put(name(node), Stopping.LEAVING);
    return this;
  }

  public Given closed(int... nodes) {
    closed = names(nodes);
    return holding(nodes);
  }

  public Given alarm(int node) {
    alarms = names(node);
    return this;
  }

  /** They answer over a working link, and run a database of their own. */
  public Given apart(int... nodes) {
    apart = names(nodes);
    return this;
  }

  /** The others still count on it, and it does not answer. */
  public Given silent(int node) {
    silent = names(node);
    return absent(node);
  }

  public Given working(String queue, NodeView.Job.Kind kind) {
    jobs.add(new NodeView.Job(id(queue), kind));
    return this;
  }

  public Given deep(String... names) {
    deep = Stream.of(names).map(GivenQueue::id).toList();
    return this;
  }

  public Given vhosts(String... names) {
    vhosts = List.of(names);
    return this;
  }

  public Given policy(Policy policy) {
    policies.add(policy);
    return this;
  }

  public Given note(Ownership note) {
    notes.add(note);
    return this;
  }

  /** The operator syncs the queues of the policy "ha". */
  public Given paced() {
    return note(new Ownership(new PolicyId("/", "ha"), "uid", "cluster", true, false, null));
  }

  public Given replicas(int count) {
    wanted = NodeNames.first(count, "mq");
    return this;
  }

  public Given roster(Roster recorded) {
    roster = recorded;
    return this;
  }

  public Given outdated(int... nodes) {
    outdated = names(nodes);
    return this;
  }

  public Given crashing(int node) {
    faults.put(name(node), new PodFacts.Fault("bad config", true));
    return absent(node);
  }

  public Given withoutImage(int node) {
    faults.put(name(node), new PodFacts.Fault("ImagePullBackOff: not found", true));
    return absent(node);
  }

  public Given lastInCluster(int node, long millis) {
    lastInCluster.put(name(node), millis);
    return this;
  }

  /** Every agent entered its phase this long ago. */
  public Given phasesBegan(Duration ago) {
    since = now.minus(ago).toEpochMilli();
    return this;
  }

  public Given approving(Incident incident) {
    approved = incident.id();
    return this;
  }

  public Given features(Features present) {
    features = present;
    return this;
  }

  public Given migrating() {
    migrations =
        new Migrations(null, List.of(new Migrations.Run("run", members.size(), List.of())));
    return this;
  }

  public Given onRabbitMq4() {
    version = "4.2.5";
    return this;
  }

  public Given wantingKhepri() {
    wantsKhepri = true;
    return this;
  }

  public Snapshot snapshot() {
    var running = running();
    var views = running.stream().map(node -> view(node, running)).toList();
    return running.isEmpty()
        ? null
        : new Snapshot(
            running.get(0), members, views, vhosts, policies, notes, queues, features, migrations);
  }

  private List<String> running() {
    return members.stream().filter(node -> phases.get(node) == Phase.RUNNING).toList();
  }

  private NodeView view(String node, List<String> running) {
    var sees =
        Stream.concat(running.stream(), silent.stream())
            .filter(peer -> apart.contains(peer) == apart.contains(node))
            .toList();
    return new NodeView(
        node,
        true,
        members,
        sees,
        !apart.isEmpty(),
        stopping.getOrDefault(node, Stopping.NO),
        closed.contains(node),
        alarms.contains(node),
        node.equals(running.get(0)) ? jobs : List.of(),
        deep);
  }

  public Map<String, NodeStatus> agents() {
    var agents = new TreeMap<String, NodeStatus>();
    phases.forEach(
        (node, phase) ->
            agents.put(
                node,
                new NodeStatus(
                    node,
                    phase,
                    since,
                    "",
                    version,
                    phase == Phase.BLANK ? List.of() : members,
                    phase == Phase.RUNNING ? running() : List.of(),
                    List.of(),
                    lastInCluster.getOrDefault(node, 0L),
                    features.khepri())));
    return agents;
  }

  /** The planner's next step. */
  public Step next() {
    return Planner.next(facts());
  }

  public ClusterFacts facts() {
    var pods =
        Stream.concat(members.stream(), wanted.stream())
            .distinct()
            .map(
                node ->
                    new PodFacts(
                        node,
                        node,
                        phases.get(node) == Phase.RUNNING,
                        outdated.contains(node),
                        stopping.containsKey(node),
                        faults.get(node),
                        null))
            .toList();
    return new ClusterFacts(
        wanted, roster, pods, agents(), snapshot(), Set.of(), 2, false, wantsKhepri, approved, now);
  }

  public static Step.Order order(int node, Command command) {
    return new Step.Order(name(node), command);
  }

  /** Tasks go to the observer, which in a whole cluster is node 0. */
  public static Step.Order work(Task... tasks) {
    return order(0, new Command.Work(List.of(tasks)));
  }
}
