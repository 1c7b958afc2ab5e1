package io.mirroredqueue.broker.upgrade;

/** The RabbitMQ series that nodes can run. */
public final class Series {
  /** The last with mirroring, and that of every cluster which has no series on record. */
  public static final String MIRRORING = "3.13";

  private Series() {}

  public static boolean includes(String series, String version) {
    return version.startsWith(series + ".");
  }
}
