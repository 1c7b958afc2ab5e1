package io.mirroredqueue.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import io.mirroredqueue.e2e.broker.Management;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Queues;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.traffic.Traffic;
import java.io.IOException;
import java.util.concurrent.TimeoutException;

/**
 * What a team would migrate: mirrored queues with bindings and a backlog, some of it
 * unacknowledged, under a publisher and a consumer that reconnect.
 */
public final class Estate {
  private static final String EXCHANGE = "events";

  private final Vhost vhost;
  private final Queues queues;
  private final JsonNode bindings;
  private final Traffic traffic;

  public Estate(Vhost vhost, int count, int depth) {
    this.vhost = vhost;
    vhost
        .policy(
            "two", "pattern: '^q\\.', mode: exactly, count: 2, definition: {max-length: 1000000}")
        .awaitReady();
    queues = vhost.declare("q", count).fill(depth).want(Wanted.synced(2));
    vhost
        .amqp()
        .with(
            channel -> {
              channel.exchangeDeclare(EXCHANGE, "topic", true);
              for (String queue : queues.names()) {
                channel.queueBind(queue, EXCHANGE, queue + ".#");
              }
            });
    vhost.awaitCopies();
    bindings = bindings();
    holdUnacknowledged();
    traffic = vhost.startTrafficBehindBacklog();
  }

  public Traffic traffic() {
    return traffic;
  }

  public Resource migrate() {
    return vhost.migration("to-quorum", "pattern: '^q\\.', execute: true");
  }

  public void assertMigrated() {
    assertThat(vhost.types())
        .hasSize(queues.names().size())
        .allSatisfy((queue, type) -> assertThat(type).as(queue).isEqualTo("quorum"));
    queues.want(Wanted.synced(3));
    Wait.until("every queue has three running replicas", Wait.RECOVERY, vhost::assertCopies);
  }

  /** Ends the traffic. */
  public Traffic.Outcome verify() {
    Traffic.Outcome outcome = traffic.finish();
    outcome.tally().assertInOrder();
    assertThat(bindings()).containsExactlyInAnyOrderElementsOf(bindings);
    return outcome;
  }

  /** On queues that nobody else consumes. The connection stays until the migration closes it. */
  private void holdUnacknowledged() {
    try {
      Channel channel = vhost.amqp().open(Wait.REACTION);
      for (int i = 1; i < queues.names().size(); i += 2) {
        for (int held = 0; held < 5; held++) {
          assertThat(channel.basicGet(queues.names().get(i), false)).isNotNull();
        }
      }
    } catch (IOException | TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }

  private JsonNode bindings() {
    return vhost
        .cluster()
        .api()
        .get(
            Management.path("exchanges", vhost.name(), EXCHANGE, "bindings", "source")
                + "?columns=destination,routing_key");
  }
}
