package io.mirroredqueue.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.broker.Rabbitmqctl;
import io.mirroredqueue.e2e.kube.Pods;
import io.mirroredqueue.e2e.run.Steps;
import java.util.List;

/** Ends a broker's VM, with no time to flush anything, when a migration reaches a step there. */
public record Tripwire(String module, String function) {
  /** In the order in which a migration reaches them. */
  public static final List<Tripwire> STEPS =
      List.of(
          new Tripwire("mq_hold", "close"),
          new Tripwire("mq_spool", "flush"),
          new Tripwire("mq_swap", "confirm_copy"),
          new Tripwire("mq_swap", "erase_source"),
          new Tripwire("mq_swap", "replace_record"),
          new Tripwire("mq_raft", "start"),
          new Tripwire("mq_raft", "open"),
          new Tripwire("mq_refill", "note_progress"),
          new Tripwire("mq_refill", "complete"),
          new Tripwire("mq_hold", "release"));

  public void arm(Pods pods, String pod) {
    String answer =
        new Rabbitmqctl(pods, pod)
            .eval(
                """
                {module, _} = code:ensure_loaded(%1$s),
                Tracer = spawn_opt(fun() -> receive _ -> erlang:halt(137, [{flush, false}]) end end, [{priority, max}]),
                erlang:trace(all, true, [call, {tracer, Tracer}]),
                erlang:trace_pattern({%1$s, %2$s, '_'}, true, [local]).
                """
                    .formatted(module, function));
    assertThat(answer).as("functions named %s", this).isNotEqualTo("0");
    Steps.log("armed " + pod + " at " + this);
  }

  @Override
  public String toString() {
    return module + ":" + function;
  }
}
