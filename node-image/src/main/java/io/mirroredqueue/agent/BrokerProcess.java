package io.mirroredqueue.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.snapshot.NodeNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The broker's VM, as the agent's child. */
final class BrokerProcess {
  private static final String OUR_MODULES = "/opt/mirroredqueue/erlang";

  /** The exit code of mq_links. */
  private static final int YIELDED = 75;

  private final Settings settings;
  private final Path nodeDir;
  private final Consumer<String> onCrash;
  private volatile @Nullable Process vm;
  private volatile BootErrors boot = new BootErrors();

  BrokerProcess(Settings settings, Path nodeDir, Consumer<String> onCrash) {
    this.settings = settings;
    this.nodeDir = nodeDir;
    this.onCrash = onCrash;
  }

  void start(@Nullable String seed) throws IOException {
    BrokerFiles.write(settings, seed);
    var builder =
        new ProcessBuilder("rabbitmq-server")
            .directory(settings.home().toFile())
            .redirectErrorStream(true);
    builder
        .environment()
        .putAll(
            Map.of(
                "RABBITMQ_NODENAME",
                NodeNames.inBroker(settings.node()),
                "RABBITMQ_BOOT_MODULE",
                "mq_bridge",
                "RABBITMQ_SERVER_CODE_PATH",
                OUR_MODULES,
                "MQ_NODE_DIR",
                nodeDir.toString(),
                "MQ_BRIDGE_SOCKET",
                settings.socket().toString(),
                // Makes the start script exec the VM, so that our signals reach it.
                "RUNNING_UNDER_SYSTEMD",
                "true"));
    builder
        .environment()
        .merge(
            "RABBITMQ_SERVER_START_ARGS",
            // As with Mnesia, a node waits for its peers for as long as it takes.
            "-epmd_module mq_epmd -rabbit khepri_leader_wait_retry_timeout 4000000000",
            (users, ours) -> users + " " + ours);
    // Freed memory that the VM caches counts toward the alarm, which holds up deep syncs.
    builder
        .environment()
        .merge(
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS", "+MMmcs 0", (users, ours) -> ours + " " + users);
    var started = builder.start();
    var errors = new BootErrors();
    boot = errors;
    vm = started;
    new Thread(() -> watch(started, errors), "broker-output").start();
  }

  boolean hasBooted() {
    return vm != null && boot.booted();
  }

  /** Stops the VM in good order, and kills it if that takes longer than {@code patience}. */
  void stop(Duration patience) {
    var stopping = vm;
    vm = null;
    if (stopping == null) {
      return;
    }
    // Through the handle, because Process.destroy also closes the output that we still read.
    stopping.toHandle().destroy();
    stopping
        .onExit()
        .completeOnTimeout(stopping, patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    stopping.destroyForcibly().onExit().join();
  }

  /** Edits the stopped broker's database so that the heirs lead the lost nodes' queues. */
  void promoteOffline(List<String> lost, List<Ledger.Heir> heirs, boolean certain)
      throws IOException {
    var plan =
        Files.writeString(
            settings.home().resolve("heirs.json"),
            Json.write(Map.of("lost", lost, "heirs", heirs, "certain", certain)));
    // It needs the node's name to open the database. With a cookie of its own it can meet no peer.
    var builder =
        new ProcessBuilder(
                "erl",
                "-noinput",
                "-sname",
                NodeNames.inBroker(settings.node()),
                "-dist_listen",
                "false",
                "-pa",
                OUR_MODULES,
                "-s",
                "mq_members",
                "promote_offline")
            .directory(settings.home().toFile())
            .inheritIO();
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME", Files.createDirectories(settings.home().resolve("offline")).toString(),
                "ERL_LIBS", System.getenv("RABBITMQ_HOME") + "/plugins",
                "MQ_PLAN", plan.toString(),
                "MQ_NODE_DIR", nodeDir.toString()));
    if (builder.start().onExit().join().exitValue() != 0) {
      throw new IOException("promoting mirrors in the stopped database failed; see the pod's log");
    }
  }

  private void watch(Process started, BootErrors errors) {
    try (var output = started.inputReader(UTF_8)) {
      for (var line = output.readLine(); line != null; line = output.readLine()) {
        System.out.println(line);
        errors.note(line);
      }
    } catch (IOException e) {
      Log.say("lost the broker's output: " + e);
    }
    int code = started.onExit().join().exitValue();
    if (started.equals(vm)) {
      onCrash.accept(
          code == YIELDED
              ? "RabbitMQ stopped itself, because it lost its link to a node that the others still reach"
              : "RabbitMQ exited with code " + code + errors.summary());
    }
  }
}
