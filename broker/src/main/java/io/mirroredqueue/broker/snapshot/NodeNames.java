package io.mirroredqueue.broker.snapshot;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** A node goes by its pod's name everywhere but inside the broker. */
public final class NodeNames {
  private static final String PREFIX = "rabbit@";

  public static final Comparator<String> BY_ORDINAL =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  private NodeNames() {}

  public static String inBroker(String pod) {
    return PREFIX + pod;
  }

  public static String pod(String name) {
    return name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name;
  }

  public static List<String> first(int count, String cluster) {
    return IntStream.range(0, count).mapToObj(ordinal -> cluster + "-" + ordinal).toList();
  }

  public static int ordinal(String pod) {
    return Integer.parseInt(pod.substring(pod.lastIndexOf('-') + 1));
  }

  public static boolean isMajority(long some, int all) {
    return some * 2 > all;
  }
}
