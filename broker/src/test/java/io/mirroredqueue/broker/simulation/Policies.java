package io.mirroredqueue.broker.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.mirroredqueue.broker.policy.PolicyPlan.Write;
import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The broker's policies and our notes on them. Every policy matches the queues named q-… only. */
final class Policies {
  private static final Mirroring WHILE_MOVING =
      new Mirroring(Mirroring.Mode.EXACTLY, 1, List.of(), false, false, false);

  private final Broker broker;
  private final NavigableMap<String, Policy> policies = new TreeMap<>();
  private final Map<String, Ownership> notes = new TreeMap<>();

  Policies(Broker broker) {
    this.broker = broker;
  }

  List<Policy> all() {
    return List.copyOf(policies.values());
  }

  List<Ownership> notes() {
    return List.copyOf(notes.values());
  }

  void clear() {
    policies.clear();
    notes.clear();
  }

  void write(Write write) {
    if (write instanceof Write.Own own) {
      notes.put(own.note().policy().name(), own.note());
    } else if (write instanceof Write.Disown disown) {
      notes.remove(disown.policy().name());
    } else if (write instanceof Write.Put put) {
      policies.put(put.policy().name(), put.policy());
    } else if (write instanceof Write.Delete delete) {
      policies.remove(delete.policy().name());
    }
    broker.queues.forEach(this::apply);
  }

  void apply(ClassicQueue queue) {
    if (queue.movedBy != null) {
      queue.govern("move", WHILE_MOVING);
    } else if (policies.isEmpty() || !queue.id.name().startsWith("q-")) {
      queue.govern(null, null);
    } else {
      queue.govern(policies.firstKey(), mirroring(policies.firstEntry().getValue().definition()));
    }
  }

  private static Mirroring mirroring(Map<String, JsonNode> definition) {
    var params = definition.getOrDefault("ha-params", MissingNode.getInstance());
    var nodes = new ArrayList<String>();
    params.forEach(node -> nodes.add(NodeNames.pod(node.asText())));
    return new Mirroring(
        Mirroring.Mode.valueOf(definition.get("ha-mode").asText().toUpperCase(Locale.ROOT)),
        params.asInt(),
        nodes,
        definition.get("ha-sync-mode").asText().equals("automatic"),
        definition.get("ha-promote-on-failure").asText().equals("always"),
        definition.get("ha-promote-on-shutdown").asText().equals("always"));
  }
}
