package io.mirroredqueue.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.run.Steps;
import java.util.Base64;

/** The first mirror process of a queue. */
public record Mirror(Vhost vhost, String queue) {
  /** Ends the process while its node stays up, which RabbitMQ does not always make good. */
  public void stop() {
    String result =
        eval(
            """
        [Pid | _] = amqqueue:get_slave_pids(Q),
        Ref = monitor(process, Pid),
        exit(Pid, shutdown),
        receive {'DOWN', Ref, _, _, _} -> timer:sleep(500), stopped after 10000 -> alive end.
        """);
    assertThat(result).as("the mirror of " + queue).endsWith("stopped");
    Steps.log("stopped a mirror of " + queue);
  }

  /** Returns a number that the broker raises whenever the queue's policy changes. */
  public String policyVersion() {
    return eval("amqqueue:get_policy_version(Q).");
  }

  private String eval(String expression) {
    return vhost
        .cluster()
        .ctl()
        .eval(
            "{ok, Q} = rabbit_amqqueue:lookup(rabbit_misc:r(%s, queue, %s)), %s"
                .formatted(binary(vhost.name()), binary(queue), expression));
  }

  private static String binary(String name) {
    return "base64:decode(\"" + Base64.getEncoder().encodeToString(name.getBytes(UTF_8)) + "\")";
  }
}
