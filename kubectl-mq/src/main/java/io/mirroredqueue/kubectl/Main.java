package io.mirroredqueue.kubectl;

import io.mirroredqueue.kubectl.commands.Mq;
import io.mirroredqueue.kubectl.commands.Suggestions;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Failure;
import io.mirroredqueue.kubectl.terminal.Terminal;
import java.util.List;

/** Runs one command, and turns whatever goes wrong into one line and an exit code. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(run(new Terminal(System.in, System.out, System.err), args));
  }

  static int run(Terminal terminal, String... args) {
    if (args.length > 0 && args[0].equals("__complete")) {
      Suggestions.print(terminal, List.of(args).subList(1, args.length));
      return terminal.finish(Exit.OK);
    }
    var commands = Mq.commandLine(terminal);
    commands.setParameterExceptionHandler(
        (mistake, unused) -> {
          var command = mistake.getCommandLine().getCommandSpec().qualifiedName();
          terminal.note("error: " + mistake.getMessage() + " (see " + command + " --help)");
          return Exit.USAGE;
        });
    commands.setExecutionExceptionHandler(
        (failure, command, parsed) -> {
          terminal.note("error: " + Failure.describe(failure));
          return Exit.FAILED;
        });
    return terminal.finish(commands.execute(args));
  }
}
