package io.mirroredqueue.broker.snapshot;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue that can outlive a connection; exclusive queues are never listed.
 *
 * @param down clients cannot use it now
 * @param mirrors of a classic queue: the live mirrors, next to be promoted first. Of a replicated
 *     one: its other members, running or not
 * @param synced the mirrors that hold every message
 * @param matches every policy whose pattern matches, the winning {@code policy} included
 * @param groupSize the replicas that a replicated queue was declared with, or 0 for the default
 */
public record Queue(
    QueueId id,
    Type type,
    boolean durable,
    boolean autoDelete,
    boolean down,
    String leader,
    List<String> mirrors,
    List<String> synced,
    @Nullable String policy,
    List<String> matches,
    @Nullable Mirroring mirroring,
    int groupSize) {

  /** Thousands of queues name the same few nodes and policies, so the names are shared. */
  public Queue {
    leader = leader.intern();
    mirrors = shared(mirrors);
    synced = shared(synced);
    policy = policy == null ? null : policy.intern();
    matches = shared(matches);
  }

  private static List<String> shared(List<String> names) {
    return List.of(names.stream().map(String::intern).toArray(String[]::new));
  }

  public enum Type {
    CLASSIC,
    /** Quorum queues and streams, which need a majority of their members. */
    REPLICATED,
    @JsonEnumDefaultValue
    OTHER
  }

  public boolean classic() {
    return type == Type.CLASSIC;
  }

  public boolean shortLived() {
    return !durable || autoDelete;
  }

  public boolean replicated() {
    return type == Type.REPLICATED;
  }

  /** The nodes with any copy, leader first. */
  public List<String> holders() {
    return Stream.concat(Stream.of(leader), mirrors.stream()).toList();
  }

  /** The nodes with every message, leader first. */
  public List<String> fullCopies() {
    return Stream.concat(Stream.of(leader), mirrors.stream().filter(synced::contains)).toList();
  }

  public List<String> unsynced() {
    return mirrors.stream().filter(node -> !synced.contains(node)).toList();
  }

  /** The broker promotes its oldest mirror, whether or not that one is synchronised. */
  public boolean heirIsSynced() {
    return !mirrors.isEmpty() && synced.contains(mirrors.get(0));
  }

  public boolean allows(String node) {
    return mirroring == null || mirroring.allows(node);
  }
}
