package io.mirroredqueue.e2e.kube;

import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Steps;
import java.util.stream.Stream;

/** The installed {@code kubectl mq}, run as a user runs it. What it prints goes into the log. */
public record Plugin(Namespace namespace) {
  private static final int LOGGED_LINES = 40;

  public Command run(String... arguments) {
    return answering("", arguments);
  }

  public Command answering(String input, String... arguments) {
    // kubectl finds a plugin only if no option comes before its name.
    Command command =
        Kube.attempt(
            input,
            Stream.concat(Stream.of("mq", "-n", namespace.name()), Stream.of(arguments)).toList());
    Steps.log("kubectl mq " + String.join(" ", arguments) + " exited with " + command.exitCode());
    Stream.of(command.errors(), command.output())
        .flatMap(text -> text.lines().limit(LOGGED_LINES))
        .forEach(line -> Steps.log("  | " + line));
    return command;
  }
}
