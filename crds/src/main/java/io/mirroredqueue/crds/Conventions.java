package io.mirroredqueue.crds;

/** What the plugin relies on in the objects and the status that the operator writes. */
public final class Conventions {
  public static final int MANAGEMENT_PORT = 15672;

  /** An incident in status names at most this many queues. */
  public static final int LISTED_QUEUES = 50;

  private Conventions() {}

  public static String internalSecret(String cluster) {
    return cluster + "-internal";
  }
}
