package io.mirroredqueue.broker.membership;

import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.protocol.NodeStatus.Phase;
import io.mirroredqueue.broker.snapshot.NodeNames;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * May a node that has data boot? Booting erases its mirror copies, which are the only ones left if
 * a peer has lost its volume; and a node that boots in a minority starts a second cluster.
 */
public final class BootGate {
  /** How long a majority waits to learn whether the absent peers still have their volumes. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private BootGate() {}

  /**
   * The peers that the node must wait for; none if it may boot.
   *
   * @param peers the other members
   * @param answers those of their agents that answered
   * @param waited since {@link #anyRunning} last held
   */
  public static List<String> waitingFor(
      List<String> peers, Map<String, NodeStatus> answers, Duration waited) {
    var closing = in(answers, Phase.CLOSING);
    if (!closing.isEmpty()) {
      return closing;
    }
    if (anyRunning(answers)) {
      // With a link to only some of the running nodes, it would take the others for dead.
      return peers.stream()
          .filter(peer -> !answers.containsKey(peer))
          .filter(
              peer ->
                  answers.values().stream()
                      .anyMatch(other -> other.in(Phase.RUNNING) && other.sees().contains(peer)))
          .toList();
    }
    var blank = in(answers, Phase.BLANK);
    if (!blank.isEmpty()) {
      return blank;
    }
    boolean givenUp =
        waited.compareTo(PATIENCE) >= 0
            && NodeNames.isMajority(answers.size() + 1, peers.size() + 1);
    return givenUp ? List.of() : peers.stream().filter(peer -> !answers.containsKey(peer)).toList();
  }

  public static boolean anyRunning(Map<String, NodeStatus> answers) {
    return !in(answers, Phase.RUNNING).isEmpty();
  }

  /** Khepri has no mirrors to erase, and needs only a majority of nodes with their data. */
  public static List<String> waitingForMajority(
      List<String> peers, Map<String, NodeStatus> answers) {
    var useless =
        Stream.of(Phase.BLANK, Phase.CLOSING)
            .flatMap(phase -> in(answers, phase).stream())
            .toList();
    var absent =
        peers.stream()
            .filter(peer -> !answers.containsKey(peer) || useless.contains(peer))
            .toList();
    return NodeNames.isMajority(peers.size() - absent.size() + 1, peers.size() + 1)
        ? List.of()
        : absent;
  }

  private static List<String> in(Map<String, NodeStatus> answers, Phase phase) {
    return answers.values().stream().filter(peer -> peer.in(phase)).map(NodeStatus::node).toList();
  }
}
