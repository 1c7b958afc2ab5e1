package io.mirroredqueue.broker;

import java.util.Collection;
import java.util.stream.Collectors;

/** Phrases for messages that end up in status, events and terminals. */
public final class Wording {
  private static final int NAMED = 3;

  private Wording() {}

  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** The first few items and how many more there are. */
  public static String some(Collection<?> items) {
    var first = items.stream().limit(NAMED).map(Object::toString).collect(Collectors.joining(", "));
    return items.size() > NAMED ? first + " and " + (items.size() - NAMED) + " more" : first;
  }

  /** Any client can name a queue, so control codes in a name must not reach a terminal. */
  public static String printable(String text) {
    var out = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              if (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT) {
                out.append(String.format("\\u%04x", c));
              } else {
                out.appendCodePoint(c);
              }
            });
    return out.toString();
  }
}
