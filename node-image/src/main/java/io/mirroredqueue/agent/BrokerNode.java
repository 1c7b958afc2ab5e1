package io.mirroredqueue.agent;

import io.mirroredqueue.broker.membership.BootGate;
import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.upgrade.Series;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Takes one node from its volume to a running member, and says how far it is. */
final class BrokerNode {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final Duration ORDERLY_STOP = Duration.ofMinutes(5);

  /** A booting broker ignores SIGTERM while it waits for peers, and has nothing to flush. */
  private static final Duration BOOTING_STOP = Duration.ofSeconds(2);

  /**
   * Stopping can hang for good after a partition. Such a node has no clients, and what it confirmed
   * is on disk.
   */
  private static final Duration CUT_OFF_STOP = Duration.ofSeconds(10);

  /** What the agent itself is doing. While it is BOOTING, the broker says the rest. */
  private record Stage(Phase phase, String detail, List<String> waitingFor) {
    Stage(Phase phase) {
      this(phase, "", List.of());
    }
  }

  private final Settings settings;
  private final DataVolume volume;
  private final Bridge bridge;
  private final BrokerProcess process;
  private final Peers agents;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final PhaseClock clock = new PhaseClock();
  private volatile Stage stage = new Stage(Phase.BLANK);
  private volatile List<String> members = List.of();
  private volatile String database = "";
  private volatile boolean forced;
  private volatile boolean ended;

  BrokerNode(Settings settings, DataVolume volume, Bridge bridge, BrokerProcess process) {
    this.settings = settings;
    this.volume = volume;
    this.bridge = bridge;
    this.process = process;
    this.agents = new Peers(settings.token());
  }

  void open() throws IOException {
    var series = settings.config().series();
    var objection =
        Series.includes(series, settings.version())
            ? volume.objection()
            : Optional.of(
                "its image has RabbitMQ "
                    + settings.version()
                    + ", not the series "
                    + series
                    + " that spec.version names");
    if (objection.isPresent()) {
      Log.say("not starting: " + objection.get());
      stage = new Stage(Phase.FOREIGN, objection.get(), List.of());
      return;
    }
    var identity = volume.identity();
    database = identity.database();
    members = volume.ledger().members();
    switch (identity.state()) {
      case BLANK -> {
        // A volume that cannot be written to fails here, where status shows why.
        volume.mark(DataVolume.State.BLANK, "");
        Log.say("the volume is empty; waiting for the operator to say whether to found or join");
      }
      case RETIRED -> stage = new Stage(Phase.RETIRED);
      case MEMBER -> {
        volume.mark(DataVolume.State.MEMBER, database); // In this series' format.
        bootWhenSafe();
      }
    }
  }

  /** Founds a cluster, or with a seed joins one. Whatever a failed attempt left is erased first. */
  synchronized void begin(@Nullable String seed) throws IOException {
    if (!ended
        && (stage.phase() == Phase.BLANK || (seed != null && stage.phase() == Phase.RETIRED))) {
      Log.say(seed == null ? "founding the cluster" : "joining the cluster of " + seed);
      stage = new Stage(Phase.BOOTING);
      database = "";
      process.stop(BOOTING_STOP);
      volume.erase();
      process.start(seed);
      threads.execute(() -> confirmMembership(seed != null));
    }
  }

  List<Ledger.Heir> heirsOf(List<String> lost) throws IOException {
    return agents.heirs(volume.ledger(), lost);
  }

  /** Boots without waiting for peers. If some lost their volumes, their queues go to the heirs. */
  synchronized void forceBoot(List<String> lost, List<Ledger.Heir> heirs) throws IOException {
    if (!ended && !onKhepri(database) && status().in(Phase.WAITING, Phase.PAUSED)) {
      Log.say(
          lost.isEmpty()
              ? "force-booting, as approved"
              : "booting without " + lost + ", whose volume is empty");
      forced = true;
      stage = new Stage(Phase.BOOTING);
      process.stop(BOOTING_STOP);
      if (!lost.isEmpty()) {
        process.promoteOffline(lost, heirs, volume.ledger().last());
      }
      volume.forceNextBoot();
      process.start(null);
    }
  }

  synchronized void restart() throws IOException {
    if (!ended && status().in(Phase.RUNNING, Phase.PAUSED, Phase.RETIRED)) {
      Log.say("restarting the broker");
      stage = new Stage(Phase.BOOTING);
      process.stop(CUT_OFF_STOP);
      volume.mark(DataVolume.State.MEMBER, database);
      bootWhenSafe();
    }
  }

  /**
   * The mark comes first: if we die after it, the operator decides whether the node boots again.
   */
  synchronized void retire() throws IOException {
    Log.say("retiring");
    volume.mark(DataVolume.State.RETIRED, database);
    stage = new Stage(Phase.CLOSING);
    try {
      bridge.stopApp();
    } finally {
      stage = new Stage(Phase.RETIRED);
    }
  }

  /** Tells peers' agents that the whole cluster is stopping, so that none boots into that. */
  void closing() {
    stage = new Stage(Phase.CLOSING);
  }

  synchronized void end() {
    ended = true;
    var state =
        bridge
            .local()
            .map(Bridge.Local::state)
            .orElse(mayBeRunning() ? Bridge.Local.State.RUNNING : Bridge.Local.State.BOOTING);
    process.stop(
        switch (state) {
          case RUNNING -> ORDERLY_STOP;
          case STOPPED -> CUT_OFF_STOP;
          case BOOTING, WAITING, CLUSTERED -> BOOTING_STOP;
        });
  }

  /** The broker has run since its VM last started, whatever the VM says or fails to say now. */
  boolean mayBeRunning() {
    return process.hasBooted();
  }

  /** A node outside the cluster, or in a minority of it, gets no clients. */
  boolean ready() {
    return !ended
        && stage.phase() == Phase.BOOTING
        && bridge
            .local()
            .filter(local -> phase(local) == Phase.RUNNING && (local.inMajority() || forced))
            .isPresent();
  }

  NodeStatus status() throws IOException {
    var now = stage;
    var local = now.phase() == Phase.BOOTING ? bridge.local().orElse(null) : null;
    var phase = local == null ? now.phase() : phase(local);
    var sees = local == null ? List.<String>of() : local.sees();
    if (local != null && phase == Phase.RUNNING) {
      members = local.members();
    }
    var waitingFor =
        local != null && phase == Phase.WAITING
            ? local.members().stream().filter(member -> !sees.contains(member)).toList()
            : now.waitingFor();
    var detail =
        local != null && phase == Phase.FOREIGN
            ? "its broker was reset and runs as a cluster of its own. Delete its claim and its pod, and it joins again"
            : now.detail();
    // While the broker runs this changes all the time, and matters to nobody.
    long lastInCluster = phase == Phase.RUNNING ? 0 : volume.lastInCluster();
    return new NodeStatus(
        settings.node(),
        phase,
        clock.since(phase),
        detail,
        settings.version(),
        members,
        sees,
        waitingFor,
        lastInCluster,
        onKhepri(database));
  }

  private Phase phase(Bridge.Local local) {
    return switch (local.state()) {
      case BOOTING, CLUSTERED -> Phase.BOOTING;
      case WAITING -> forced ? Phase.BOOTING : Phase.WAITING;
      case STOPPED -> Phase.PAUSED;
      case RUNNING -> runningPhase(local);
    };
  }

  private Phase runningPhase(Bridge.Local local) {
    if (database.isEmpty() || local.database().isEmpty()) {
      return Phase.BOOTING;
    }
    // The exemption from needing a majority is for one boot, not for a later partition.
    if (local.inMajority()) {
      forced = false;
    }
    // A reset would have left it alone; with its members, it has switched its database.
    if (!onKhepri(database) && onKhepri(local.database()) && local.members().equals(members)) {
      remember(local);
    }
    return database.equals(local.database()) ? Phase.RUNNING : Phase.FOREIGN;
  }

  private static boolean onKhepri(String database) {
    return database.startsWith("khepri:");
  }

  private void bootWhenSafe() {
    var peers = members.stream().filter(member -> !member.equals(settings.node())).toList();
    var gate = new Stage(Phase.WAITING, "", peers);
    stage = gate;
    threads.execute(() -> awaitPeers(peers, gate));
  }

  private void awaitPeers(List<String> peers, Stage first) {
    var start = Instant.now();
    for (var gate = Optional.of(first); gate.isPresent(); Pause.of(TICK)) {
      var answers = agents.statuses(peers);
      if (BootGate.anyRunning(answers)) {
        start = Instant.now();
      }
      gate =
          passOrWait(
              gate.get(),
              onKhepri(database)
                  ? BootGate.waitingForMajority(peers, answers)
                  : BootGate.waitingFor(peers, answers, Duration.between(start, Instant.now())));
    }
  }

  /** Returns the stage to keep waiting in, unless the broker was started, here or by a command. */
  private synchronized Optional<Stage> passOrWait(Stage gate, List<String> waitingFor) {
    if (ended || !stage.equals(gate)) {
      return Optional.empty();
    }
    if (!waitingFor.isEmpty()) {
      stage = new Stage(Phase.WAITING, "", waitingFor);
      return Optional.of(stage);
    }
    try {
      stage = new Stage(Phase.BOOTING);
      process.start(null);
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A broker that fails to join boots alone instead. It is caught here, before it gets a client.
   */
  private void confirmMembership(boolean joining) {
    var clustered = Optional.<Bridge.Local>empty();
    while (clustered.isEmpty() && !ended) {
      Pause.of(TICK);
      clustered = bridge.local().filter(local -> !local.database().isEmpty());
    }
    clustered.ifPresent(local -> settle(local, joining));
  }

  private synchronized void settle(Bridge.Local local, boolean joining) {
    if (joining && local.members().size() == 1) {
      Log.say("the broker failed to join and started alone; stopping it to try again");
      process.stop(Duration.ZERO);
      stage = new Stage(Phase.BLANK);
      return;
    }
    remember(local);
  }

  private void remember(Bridge.Local local) {
    try {
      volume.save(Ledger.empty(local.members()));
      volume.mark(DataVolume.State.MEMBER, local.database());
      database = local.database();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
