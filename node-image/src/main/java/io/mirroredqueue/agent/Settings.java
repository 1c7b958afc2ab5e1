package io.mirroredqueue.agent;

import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.protocol.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What the pod gives the agent. Secrets are read once, so a running node never changes its cookie.
 */
record Settings(
    String node,
    String version,
    NodeConfig config,
    Path home,
    Path data,
    String clusterId,
    String cookie,
    String token,
    String operatorPassword) {

  static Settings load() throws IOException {
    return new Settings(
        variable("MQ_NODE"),
        variable("RABBITMQ_VERSION"),
        Json.read(variable(NodeConfig.ENV), NodeConfig.class),
        Path.of(NodeConfig.HOME_DIR),
        Path.of(NodeConfig.DATA_DIR),
        secret(NodeConfig.CLUSTER_ID),
        secret(NodeConfig.COOKIE),
        secret(NodeConfig.TOKEN),
        secret(NodeConfig.OPERATOR_PASSWORD));
  }

  Path socket() {
    return home.resolve("bridge.sock");
  }

  @Override
  public String toString() {
    return "settings of " + node;
  }

  private static String variable(String name) throws IOException {
    var value = System.getenv(name);
    if (value == null) {
      throw new IOException(name + " is not set; this image is meant to be run by the operator");
    }
    return value;
  }

  private static String secret(String key) throws IOException {
    return Files.readString(Path.of(NodeConfig.SECRET_DIR, key)).strip();
  }
}
