package io.mirroredqueue.agent;

import io.mirroredqueue.broker.Footprint;
import io.mirroredqueue.broker.protocol.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;

/**
 * The entrypoint of a node's container. It runs RabbitMQ as its child and has no Kubernetes
 * credentials.
 */
public final class Agent {
  private static final Path TERMINATION_LOG = Path.of("/dev/termination-log");

  private Agent() {}

  public static void main(String[] args) {
    // A peer's Service may be created after we first ask for it.
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> fail("the agent failed: " + error));
    try {
      var settings = Settings.load();
      var bridge = new Bridge(settings.socket());
      var volume =
          new DataVolume(
              settings.data(), settings.node(), settings.clusterId(), settings.version());
      var process = new BrokerProcess(settings, volume.nodeDir(), Agent::fail);
      var node = new BrokerNode(settings, volume, bridge, process);
      var ledger = new LedgerKeeper(volume, bridge);
      var departure = new Departure(settings, node, bridge, ledger);
      node.open();
      new AgentServer(settings, volume, node, bridge, departure).start();
      ledger.start();
      Footprint.keepSmall();
      CertificateWatch.start(bridge);
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    departure.leave();
                    Runtime.getRuntime().halt(0);
                  }));
    } catch (IOException e) {
      failToBoot(e);
    }
  }

  static void failToBoot(IOException cause) {
    fail("the agent failed " + NodeConfig.BOOT_FAILURE + " " + cause);
  }

  /**
   * Kubernetes restarts the container, and the operator shows the message in the cluster's status.
   */
  private static void fail(String message) {
    Log.say(message);
    try {
      Files.writeString(TERMINATION_LOG, message);
    } catch (IOException e) {
      Log.say("cannot write the termination message: " + e);
    }
    Runtime.getRuntime().halt(1);
  }
}
