package io.mirroredqueue.kubectl.importing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Chooses a pod of the new cluster for each node name of the old one. */
final class PodMapping {
  /** A host whose first label ends in a number that a cluster's pod can have. */
  private static final Pattern NUMBERED =
      Pattern.compile("(?:[^@]*@)?[^.@]*[^.@\\d]0*(\\d|1[0-4])(?:\\..*)?");

  private PodMapping() {}

  /**
   * Nodes keep their numbers if that keeps each list's nodes apart; otherwise all are counted off.
   */
  static Map<String, String> of(List<List<String>> lists, String cluster) {
    boolean numbered =
        lists.stream()
            .allMatch(
                nodes ->
                    nodes.stream().flatMap(node -> number(node).stream()).distinct().count()
                        == nodes.size());
    var pods = new HashMap<String, String>();
    for (var node : lists.stream().flatMap(List::stream).distinct().sorted().toList()) {
      pods.put(
          node,
          cluster + "-" + (numbered ? number(node).orElseThrow() : String.valueOf(pods.size())));
    }
    return pods;
  }

  private static Optional<String> number(String node) {
    var match = NUMBERED.matcher(node);
    return match.matches() ? Optional.of(match.group(1)) : Optional.empty();
  }
}
