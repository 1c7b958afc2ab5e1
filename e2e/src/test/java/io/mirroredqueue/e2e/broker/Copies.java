package io.mirroredqueue.e2e.broker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where the broker holds a queue, by pod name. A quorum queue's followers count as mirrors, and as
 * synchronised while online.
 */
public record Copies(
    String queue,
    String state,
    String policy,
    String leader,
    List<String> mirrors,
    List<String> synchronised) {
  /** The last column is never empty, so trimming the output cannot shorten a row. */
  static final String COLUMNS =
      "name,policy,pid,slave_pids,synchronised_slave_pids,members,online,state";

  private static final Pattern NODE = Pattern.compile("rabbit@([a-z0-9-]+)");

  static Copies fromRow(String row) {
    String[] cells = row.split("\t", -1);
    String leader = String.join("", pods(cells[2]));
    return new Copies(
        cells[0],
        cells[7],
        cells[1],
        leader,
        followers(cells[3], cells[5], leader),
        followers(cells[4], cells[6], leader));
  }

  static Copies fromApi(JsonNode queue) {
    String leader =
        String.join("", pods(queue.path(queue.hasNonNull("leader") ? "leader" : "node").asText()));
    return new Copies(
        queue.path("name").asText(),
        queue.path("state").asText(),
        queue.path("policy").asText(""),
        leader,
        followers(queue.path("slave_nodes").toString(), queue.path("members").toString(), leader),
        followers(
            queue.path("synchronised_slave_nodes").toString(),
            queue.path("online").toString(),
            leader));
  }

  public boolean running() {
    return Set.of("running", "idle", "flow").contains(state);
  }

  /** Returns the leader's pod and the mirrors'. */
  public List<String> holders() {
    return Stream.concat(Stream.of(leader), mirrors.stream()).toList();
  }

  private static List<String> followers(String mirrors, String quorumMembers, String leader) {
    return Stream.concat(
            pods(mirrors).stream(), pods(quorumMembers).stream().filter(pod -> !pod.equals(leader)))
        .sorted()
        .toList();
  }

  private static List<String> pods(String text) {
    return NODE.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
