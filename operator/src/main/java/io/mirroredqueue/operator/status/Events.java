package io.mirroredqueue.operator.status;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.mirroredqueue.operator.objects.Names;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes Kubernetes events, and the same line to the log. Repeats within a minute are dropped. */
public final class Events {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final Duration QUIET = Duration.ofMinutes(1);

  private final KubernetesClient client;
  private final Map<List<String>, Instant> recent = new ConcurrentHashMap<>();

  public Events(KubernetesClient client) {
    this.client = client;
  }

  public void normal(HasMetadata about, String reason, String message) {
    write(about, "Normal", reason, message);
  }

  public void warning(HasMetadata about, String reason, String message) {
    write(about, "Warning", reason, message);
  }

  /** One event for each change of the Ready condition's reason. */
  public void transition(HasMetadata about, List<Condition> before, List<Condition> after) {
    var ready = Conditions.ready(after).orElseThrow();
    if (Conditions.ready(before)
        .filter(old -> old.getReason().equals(ready.getReason()))
        .isEmpty()) {
      boolean trouble =
          Set.of("Partitioned", "QueuesDown").contains(ready.getReason())
              || after.stream()
                  .anyMatch(
                      condition ->
                          condition.getType().equals("Stalled")
                              && condition.getStatus().equals("True"));
      write(about, trouble ? "Warning" : "Normal", ready.getReason(), ready.getMessage());
    }
  }

  private void write(HasMetadata about, String type, String reason, String message) {
    var meta = about.getMetadata();
    var now = Instant.now();
    recent.values().removeIf(at -> at.plus(QUIET).isBefore(now));
    if (recent.putIfAbsent(List.of(meta.getUid(), reason, message), now) != null) {
      return;
    }
    LOG.info(
        "{} {}/{}: {}: {}", about.getKind(), meta.getNamespace(), meta.getName(), reason, message);
    var time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    var event =
        new EventBuilder()
            .withNewMetadata()
            .withGenerateName(meta.getName() + "-")
            .withNamespace(meta.getNamespace())
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion(about.getApiVersion())
            .withKind(about.getKind())
            .withNamespace(meta.getNamespace())
            .withName(meta.getName())
            .withUid(meta.getUid())
            .endInvolvedObject()
            .withType(type)
            .withReason(reason)
            .withMessage(Conditions.capped(message))
            .withFirstTimestamp(time)
            .withLastTimestamp(time)
            .withCount(1)
            .withNewSource()
            .withComponent(Names.OPERATOR)
            .endSource()
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      LOG.debug("the event was not stored, as in a namespace that is being deleted", e);
    }
  }
}
