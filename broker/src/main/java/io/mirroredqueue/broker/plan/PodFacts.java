package io.mirroredqueue.broker.plan;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Kubernetes says of a node's pod.
 *
 * @param outdated it differs from the spec, or is older than the requested restart
 * @param fault why its container does not run, if that is more than a start in progress
 * @param lostHost the Kubernetes node it is bound to, if that has stopped reporting
 */
public record PodFacts(
    String name,
    String uid,
    boolean ready,
    boolean outdated,
    boolean terminating,
    @Nullable Fault fault,
    @Nullable String lostHost) {
  /**
   * A fault is {@code lasting} if only a person can mend it, unlike a wait for room or a volume.
   */
  public record Fault(String message, boolean lasting) {
    public boolean imageMissing() {
      return Stream.of("ErrImage", "ImagePull", "InvalidImage").anyMatch(message::startsWith);
    }
  }
}
