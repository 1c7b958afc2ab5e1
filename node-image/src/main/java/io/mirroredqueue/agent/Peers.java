package io.mirroredqueue.agent;

import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.protocol.AgentClient;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.protocol.NodeStatus;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Asks the members' agents what only they know while no broker runs. */
final class Peers {
  private final String token;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Peers(String token) {
    this.token = token;
  }

  Map<String, NodeStatus> statuses(List<String> nodes) {
    return AgentClient.statuses(
        nodes.stream().collect(Collectors.toMap(Function.identity(), this::agent)), threads);
  }

  /** Every holder must answer, because booting erases the copies of those that are passed over. */
  List<Ledger.Heir> heirs(Ledger ledger, List<String> lost) throws IOException {
    var kept = new HashMap<String, Set<QueueId>>();
    for (var holder : ledger.holdersBesides(lost)) {
      try {
        kept.put(holder, agent(holder).copies().orElseGet(() -> ledger.copiesOn(holder)));
      } catch (IOException e) {
        throw new IOException(holder + " did not list its copies: " + e.getMessage(), e);
      }
    }
    return ledger.heirs(kept);
  }

  private AgentClient agent(String node) {
    return new AgentClient(Http.base(node, NodeConfig.AGENT_PORT), token);
  }
}
