package io.mirroredqueue.broker;

import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.Mirroring.Mode;
import io.mirroredqueue.broker.snapshot.Queue;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.ArrayList;
import java.util.List;

/** Builds a queue for a test. Nodes go by ordinal: 0 is mq-0. */
public final class GivenQueue {
  private final String name;
  private final Queue.Type type;
  private final int leader;
  private final List<String> mirrors = new ArrayList<>();
  private final List<String> synced = new ArrayList<>();
  private List<String> matches = List.of("ha");
  private Mirroring placement = exactly(2);
  private boolean automatic = true;
  private boolean unsafe;
  private boolean durable = true;
  private boolean down;
  private boolean governed = true;
  private int groupSize;

  private GivenQueue(String name, Queue.Type type, int leader) {
    this.name = name;
    this.type = type;
    this.leader = leader;
  }

  /** Durable, under the policy "ha": exactly 2, automatic, when-synced. It has no mirror yet. */
  public static GivenQueue queue(String name, int leader) {
    return new GivenQueue(name, Queue.Type.CLASSIC, leader);
  }

  public static GivenQueue quorum(String name, int leader, int... others) {
    return new GivenQueue(name, Queue.Type.REPLICATED, leader).unmirrored().synced(others);
  }

  public static QueueId id(String name) {
    return new QueueId("/", name);
  }

  public static Mirroring exactly(int count) {
    return new Mirroring(Mode.EXACTLY, count, List.of(), true, false, false);
  }

  public static Mirroring onNodes(int... nodes) {
    return new Mirroring(Mode.NODES, 0, Given.names(nodes), true, false, false);
  }

  /** Mirrors are as old as the order in which they are named. */
  public GivenQueue synced(int... nodes) {
    synced.addAll(Given.names(nodes));
    return unsynced(nodes);
  }

  public GivenQueue unsynced(int... nodes) {
    mirrors.addAll(Given.names(nodes));
    return this;
  }

  public GivenQueue under(Mirroring mirroring) {
    placement = mirroring;
    return this;
  }

  public GivenQueue unmirrored() {
    return under(null).matching();
  }

  /** The first policy wins. */
  public GivenQueue matching(String... policies) {
    matches = List.of(policies);
    return this;
  }

  /** No matching policy applies to it. */
  public GivenQueue ungoverned() {
    governed = false;
    return this;
  }

  public GivenQueue manual() {
    automatic = false;
    return this;
  }

  public GivenQueue promotingAlways() {
    unsafe = true;
    return this;
  }

  public GivenQueue notDurable() {
    durable = false;
    return this;
  }

  public GivenQueue down() {
    down = true;
    return this;
  }

  public GivenQueue groupSize(int size) {
    groupSize = size;
    return this;
  }

  public Queue build() {
    var mirroring =
        placement == null
            ? null
            : new Mirroring(
                placement.mode(), placement.count(), placement.nodes(), automatic, unsafe, unsafe);
    return new Queue(
        id(name),
        type,
        durable,
        false,
        down,
        Given.name(leader),
        mirrors,
        synced,
        matches.isEmpty() || !governed ? null : matches.get(0),
        matches,
        mirroring,
        groupSize);
  }
}
