package io.mirroredqueue.broker.management;

import io.mirroredqueue.broker.Wording;
import java.util.regex.Pattern;

/** Turns the broker's validation errors, which are HTML-escaped Erlang terms, into sentences. */
final class Refusals {
  private static final Pattern BINARY = Pattern.compile("<<\"(.*?)\"(?:/utf8)?>>");
  private static final Pattern BAD_REGEX =
      Pattern.compile("regular expression but is invalid: \\{\"(.*)\",\\s*(\\d+)}");
  private static final Pattern SETTING = Pattern.compile("\\{\"([^\"]*)\",");

  private static final Pattern WHERE = Pattern.compile("\\(([^()@:]*)\\)$");

  private Refusals() {}

  static String inPlainWords(String reason) {
    var unescaped =
        reason
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&quot;", "\"")
            .replace("&amp;", "&");
    var text =
        BINARY
            .matcher(unescaped)
            .replaceAll("\"$1\"")
            .replace("Validation failed", "")
            .strip()
            .replaceAll("\\s+", " ");
    var regex = BAD_REGEX.matcher(text);
    if (regex.find()) {
      return "pattern is not a valid regular expression: "
          + regex.group(1)
          + " at offset "
          + regex.group(2);
    }
    if (text.endsWith("are not recognised policy settings")) {
      var keys = SETTING.matcher(text).results().map(key -> key.group(1)).toList();
      return "definition has settings that are not recognised: "
          + Wording.printable(String.join(", ", keys))
          + " (misspelt, or their plugin is not enabled)";
    }
    // An error about a shovel or an upstream quotes its URI, which may be malformed in any way.
    if (text.contains("@") || text.contains("://")) {
      var where = WHERE.matcher(text);
      return "a URI is not valid"
          + (where.find() ? " in " + Wording.printable(where.group(1)) : "")
          + " (not quoted here, since it may hold a password)";
    }
    return Wording.printable(text);
  }
}
