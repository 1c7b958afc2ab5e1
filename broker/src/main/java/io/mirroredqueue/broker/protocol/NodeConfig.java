package io.mirroredqueue.broker.protocol;

import java.util.List;
import java.util.Map;

/**
 * What the operator tells an agent at its start. It is part of the pod template, so a pod keeps its
 * own revision's settings however often its container restarts.
 *
 * @param memoryLimit the container's limit in bytes, or 0 for none
 */
public record NodeConfig(
    String series,
    Map<String, String> settings,
    List<String> plugins,
    long memoryLimit,
    long graceSeconds) {
  public static final String ENV = "MQ_NODE_CONFIG";
  public static final String DATA_DIR = "/var/lib/rabbitmq/mnesia";
  public static final String HOME_DIR = "/var/lib/rabbitmq";

  /** Where the internal Secret is mounted, and its keys. */
  public static final String SECRET_DIR = "/etc/mirroredqueue/internal";

  public static final String CLUSTER_ID = "cluster-id";
  public static final String COOKIE = "erlang-cookie";
  public static final String TOKEN = "agent-token";
  public static final String OPERATOR_PASSWORD = "operator-password";

  /** Where the user's TLS Secret is mounted. */
  public static final String TLS_DIR = "/etc/mirroredqueue/tls";

  public static final String OPERATOR_USER = "mirroredqueue-operator";

  /** The setting under which clients can go on declaring a migrated queue as a classic one. */
  public static final String RELAXED_CHECKS =
      "quorum_queue.property_equivalence.relaxed_checks_on_redeclaration";

  public static final int AGENT_PORT = 15680;

  /** In the container's termination message if the broker never got to run. */
  public static final String BOOT_FAILURE = "while booting.";
}
