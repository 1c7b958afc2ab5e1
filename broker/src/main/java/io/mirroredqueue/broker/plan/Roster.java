package io.mirroredqueue.broker.plan;

import io.mirroredqueue.broker.snapshot.NodeNames;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who belongs to the cluster, kept beside its credentials so that it is known while no node runs.
 *
 * @param founder the one node that may start the cluster, for as long as it has no members
 */
public record Roster(@Nullable String founder, List<String> members) {
  public static final Roster EMPTY = new Roster(null, List.of());

  /** The pods to run: a member's pod stays until it is forgotten, except that zero stops all. */
  public int podsFor(int replicas) {
    // Once named, the founder may have begun, so no other node can take its place.
    var needed = Stream.concat(Stream.ofNullable(founder), members.stream());
    return replicas == 0
        ? 0
        : Math.max(replicas, needed.mapToInt(NodeNames::ordinal).max().orElse(-1) + 1);
  }
}
