package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.kubectl.terminal.Exit;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "completion",
    description = "Print a bash or zsh completion script for kubectl-mq.",
    footer =
        "%n`kubectl mq` needs no script: with kubectl_complete-mq on PATH, kubectl's own%ncompletion covers it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompletionCommand implements Callable<Integer> {
  enum Shell {
    bash,
    zsh
  }

  @ParentCommand Mq mq;

  @Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "bash or zsh; one script serves both.")
  Shell shell = Shell.bash;

  @Override
  public Integer call() {
    var commands = Mq.commandLine(mq.terminal).setCommandName("kubectl-mq");
    mq.terminal.trusted().print(AutoComplete.bash("kubectl-mq", commands));
    return Exit.OK;
  }
}
