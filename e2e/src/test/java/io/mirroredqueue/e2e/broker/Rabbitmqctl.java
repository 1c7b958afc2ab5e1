package io.mirroredqueue.e2e.broker;

import io.mirroredqueue.e2e.kube.Pods;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The broker's own command line, run in a pod. A call costs over a second of CPU. */
public record Rabbitmqctl(Pods pods, String pod) {
  public String run(String... arguments) {
    return pods.exec(
            pod,
            Stream.concat(Stream.of("rabbitmqctl"), Stream.of(arguments)).toArray(String[]::new))
        .succeeded();
  }

  public String eval(String expression) {
    return run("eval", expression);
  }

  public List<Copies> queues(String vhost) {
    return list(vhost, Copies.COLUMNS).stream().map(Copies::fromRow).toList();
  }

  /** Returns the process ids of all leaders and mirrors, which change when a copy is rebuilt. */
  public Set<String> processes(String vhost) {
    return Pattern.compile("<[^>]+>")
        .matcher(String.join(" ", list(vhost, "pid,slave_pids")))
        .results()
        .map(match -> match.group())
        .collect(Collectors.toSet());
  }

  // A table, because the JSON formatter prints process ids without their node's name.
  private List<String> list(String vhost, String columns) {
    return run("list_queues", "-p", vhost, "--silent", "--timeout", "20", columns)
        .lines()
        .filter(line -> line.contains("\t"))
        .toList();
  }
}
