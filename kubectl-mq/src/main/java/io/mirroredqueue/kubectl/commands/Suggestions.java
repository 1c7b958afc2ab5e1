package io.mirroredqueue.kubectl.commands;

import static java.util.Objects.requireNonNullElse;

import io.mirroredqueue.kubectl.terminal.Failure;
import io.mirroredqueue.kubectl.terminal.Terminal;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.OptionSpec;

/** Answers kubectl's completion hook: one candidate a line, then a directive. */
public final class Suggestions {
  private static final String FILES = ":0";
  private static final String NO_FILES = ":4";

  private Suggestions() {}

  /** The last of the words is the one being typed, and may be empty. */
  public static void print(Terminal terminal, List<String> words) {
    var typed = words.isEmpty() ? "" : words.get(words.size() - 1);
    var before = words.subList(0, Math.max(0, words.size() - 1));
    var root = Mq.commandLine(terminal);
    root.getCommandSpec().parser().collectErrors(true);
    root.getSubcommands()
        .values()
        .forEach(sub -> sub.getCommandSpec().parser().collectErrors(true));
    var parsed = root.parseArgs(before.toArray(String[]::new));
    var last = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    var command = last.commandSpec();
    var previous = before.isEmpty() ? "" : before.get(before.size() - 1);
    var option = command.optionsMap().get(previous);

    Iterable<String> candidates = List.of();
    boolean files = false;
    if (option != null && option.arity().min() > 0) {
      candidates = requireNonNullElse(option.completionCandidates(), List.of());
      files = option.type() == Path.class;
    } else if (typed.startsWith("-")) {
      candidates = command.options().stream().map(OptionSpec::longestName).toList();
    } else if (!parsed.hasSubcommand()) {
      candidates = root.getSubcommands().keySet();
    } else if (last.matchedPositionals().isEmpty()) {
      files = command.userObject() instanceof ImportCommand;
      candidates =
          command.userObject() instanceof ClusterCommand
              ? clusters(root.getCommand())
              : requireNonNullElse(
                  command.positionalParameters().get(0).completionCandidates(), List.of());
    }
    for (var candidate : candidates) {
      if (candidate.startsWith(typed)) {
        terminal.line(candidate);
      }
    }
    terminal.line(files ? FILES : NO_FILES);
  }

  private static List<String> clusters(Mq mq) {
    try {
      return mq.target().clusterNames();
    } catch (Failure e) {
      return List.of(); // An error would land in the middle of the line being typed.
    }
  }
}
