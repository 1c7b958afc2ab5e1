package io.mirroredqueue.kubectl.importing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.Wording;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds policies in {@code rabbitmqctl set_policy} commands, or in their arguments alone. */
final class SetPolicy {
  private static final String OPERATOR = "set_operator_policy";
  private static final Map<String, String> FIELDS =
      Map.of("-p", "vhost", "--vhost", "vhost", "--priority", "priority", "--apply-to", "apply-to");
  private static final Set<String> OTHER_OPTIONS =
      Set.of("-n", "--node", "-t", "--timeout", "--erlang-cookie", "--formatter");
  private static final Set<String> FLAGS =
      Set.of("-q", "--quiet", "-s", "--silent", "-l", "--longnames", "--");
  private static final Pattern REDIRECTION = Pattern.compile("\\d?>.*");

  private SetPolicy() {}

  static List<Found> read(BufferedReader script, Source source) throws IOException {
    var found = new ArrayList<Found>();
    ShellWords.split(script, source, command -> policy(command, source).ifPresent(found::add));
    return found;
  }

  private static Optional<Found> policy(ShellWords.Line command, Source source) {
    var words = command.words().stream().map(ShellWords.Word::text).toList();
    int verb = Math.max(words.indexOf("set_policy"), words.indexOf(OPERATOR));
    // Options may stand between the program and its verb; those before the program are not its own.
    int first = Math.max(0, verb);
    for (int i = 0; i < verb; i++) {
      first = words.get(i).matches("(?i).*(rabbitmqctl(\\.bat)?|\\$\\{?\\w*ctl}?)") ? i + 1 : first;
    }
    boolean bare =
        verb < 0
            && words.size() >= 3
            && !words.get(0).matches("curl|echo|.*rabbitmqadmin")
            && words.stream().anyMatch(word -> word.matches("(?s)\\{\\s*\".*"));
    if (verb < 0 && !bare) {
      if (words.stream().anyMatch(word -> word.contains("ha-mode") || word.contains("_policy"))) {
        source.note(command.number(), "skipped a line that is not a plain set_policy command");
      }
      return Optional.empty();
    }
    var arguments = new ArrayList<>(command.words().subList(first, words.size()));
    if (verb >= 0) {
      arguments.remove(verb - first);
    }
    return Optional.of(
        new Found(
            command.number(),
            fields(arguments, command.number(), source),
            words.contains(OPERATOR)));
  }

  private static ObjectNode fields(List<ShellWords.Word> arguments, int line, Source source) {
    Function<ShellWords.Word, String> literal =
        word -> {
          if (word.expands()) {
            throw source.broken(
                line, word.text() + " needs a shell to expand it: write the value in its place");
          }
          return word.text();
        };
    var fields = Json.MAPPER.createObjectNode();
    var positional = new ArrayList<String>();
    for (var rest = arguments.iterator(); rest.hasNext(); ) {
      var word = rest.next();
      var option = word.text().split("=", 2);
      if (positional.size() == 3 && REDIRECTION.matcher(word.text()).matches()) {
        break;
      } else if (FIELDS.containsKey(option[0]) || OTHER_OPTIONS.contains(option[0])) {
        if (option.length == 1 && !rest.hasNext()) {
          throw source.broken(line, option[0] + " needs a value");
        }
        var value =
            option.length == 2 ? new ShellWords.Word(option[1], word.expands()) : rest.next();
        if (FIELDS.containsKey(option[0])) {
          fields.put(FIELDS.get(option[0]), literal.apply(value));
        }
      } else if (word.text().matches("--[a-z].*") && !FLAGS.contains(word.text())) {
        throw source.broken(line, "set_policy has no option " + option[0]);
      } else if (!FLAGS.contains(word.text())) {
        positional.add(literal.apply(word));
      }
    }
    if (positional.size() != 3) {
      throw source.broken(
          line,
          "set_policy takes a name, a pattern and a quoted JSON definition, but has "
              + Wording.count(positional.size(), "argument"));
    }
    return fields
        .put("name", positional.get(0))
        .put("pattern", positional.get(1))
        .put("definition", positional.get(2));
  }
}
