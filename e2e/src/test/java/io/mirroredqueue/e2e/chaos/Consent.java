package io.mirroredqueue.e2e.chaos;

import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Steps;
import java.util.LinkedHashMap;
import java.util.Map;

/** Plays the user who approves whatever a stalled cluster asks, and remembers what it named. */
final class Consent {
  private final Cluster cluster;
  private final Map<String, String> namedQueues = new LinkedHashMap<>();

  Consent(Cluster cluster) {
    this.cluster = cluster;
  }

  void giveIfAsked() {
    Status status = cluster.resource().status();
    String id = status.at("incident/id").asText();
    if (status.is("Stalled") && !id.isEmpty() && !namedQueues.containsKey(id)) {
      Steps.log("asked for consent: " + status.at("incident"));
      cluster.approve(status);
      namedQueues.put(id, status.at("incident/queues").toString());
    }
  }

  boolean covers(String queue) {
    return namedQueues.values().stream().anyMatch(named -> named.contains(queue));
  }

  int count() {
    return namedQueues.size();
  }
}
