package io.mirroredqueue.kubectl.commands;

import io.mirroredqueue.kubectl.importing.Manifest;
import io.mirroredqueue.kubectl.importing.Source;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "import",
    description = "Turn existing policies into HaPolicy manifests. Needs no cluster.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ImportCommand implements Callable<Integer> {
  @ParentCommand Mq mq;
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "FILE",
      description =
          "A definitions.json, Policy manifests, or rabbitmqctl set_policy commands; - is standard input.")
  String file;

  @Option(
      names = "--cluster",
      required = true,
      paramLabel = "NAME",
      description = "The MirroredQueueCluster that gets the policies.")
  String cluster;

  @Override
  public Integer call() {
    if (!cluster.matches("[a-z]([-a-z0-9]{0,50}[a-z0-9])?")) {
      throw new ParameterException(
          spec.commandLine(),
          "--cluster takes a name of at most 52 characters from a-z, 0-9 and -, such as orders");
    }
    var source = new Source(file, mq.terminal::note);
    var manifests =
        Manifest.all(source.policies(mq.terminal.input()), source, cluster, mq.namespace);
    if (manifests.isEmpty()) {
      throw new Failure(source.name() + " has no mirroring policy to import");
    }
    if (mq.json()) {
      mq.terminal.json(Map.of("apiVersion", "v1", "kind", "List", "items", manifests));
    } else {
      mq.terminal.yaml(manifests);
    }
    return Exit.OK;
  }
}
