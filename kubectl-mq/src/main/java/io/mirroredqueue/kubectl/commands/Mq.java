package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.kubectl.connect.Kubeconfig;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Terminal;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes. */
@Command(
    name = "kubectl mq",
    description = "Inspects and operates RabbitMQ clusters with mirrored queues.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      StatusCommand.class,
      QueuesCommand.class,
      SyncCommand.class,
      RestartCommand.class,
      ApproveCommand.class,
      PlanCommand.class,
      ExportCommand.class,
      ImportCommand.class,
      CompletionCommand.class
    },
    footer =
        "%nExit codes: 0 all is well, 1 the command failed, 2 wrong usage, 3 the cluster or%nits queues need attention.")
public final class Mq implements Callable<Integer> {
  enum Output {
    text,
    json
  }

  final Terminal terminal;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "The namespace. Default: the context's.")
  @Nullable String namespace;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "The kubeconfig context.")
  @Nullable String context;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Default: KUBECONFIG, or ~/.kube/config.")
  @Nullable Path kubeconfig;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "text (the default) or json.")
  Output output = Output.text;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Mq(Terminal terminal) {
    this.terminal = terminal;
  }

  public static CommandLine commandLine(Terminal terminal) {
    // A queue's name may start with @, which picocli would take for a file of arguments.
    return new CommandLine(new Mq(terminal)).setExpandAtFiles(false).setOut(terminal.trusted());
  }

  @Override
  public Integer call() {
    commandLine(terminal).usage(terminal.trusted());
    return Exit.OK;
  }

  Kubeconfig target() {
    return new Kubeconfig(kubeconfig, context, namespace);
  }

  boolean json() {
    return output == Output.json;
  }

  /** Prints what a command that reports its progress came to. */
  void conclude(Object result, String sentence) {
    if (json()) {
      terminal.json(result);
    } else {
      terminal.line(sentence);
    }
  }
}
