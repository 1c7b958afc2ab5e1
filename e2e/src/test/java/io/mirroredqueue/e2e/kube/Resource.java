package io.mirroredqueue.e2e.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** One of the operator's custom resources. */
public record Resource(Namespace namespace, String kind, String plural, String name) {
  private static final String GROUP = "mirroredqueue.io";
  private static final String VERSION = "v1alpha1";

  public static Resource cluster(Namespace namespace, String name) {
    return new Resource(namespace, "MirroredQueueCluster", "mirroredqueueclusters", name);
  }

  public static Resource policy(Namespace namespace, String name) {
    return new Resource(namespace, "HaPolicy", "hapolicies", name);
  }

  public Resource apply(JsonNode spec) {
    namespace.apply(manifest(spec));
    return this;
  }

  /** Asks the API server to judge a spec, and stores nothing. */
  public Command dryRun(JsonNode spec) {
    return namespace.attemptWithInput(
        manifest(spec).toString(), "apply", "--dry-run=server", "-f", "-");
  }

  /** Merges fields into the spec; a null removes one. */
  public void edit(String fields) {
    namespace.patch(toString(), "spec: {" + fields + "}");
    Steps.log("edited " + this + ": " + fields);
  }

  public void annotate(String key, String value) {
    namespace.kubectl("annotate", "--overwrite", toString(), GROUP + "/" + key + "=" + value);
    Steps.log("annotated " + this + " with " + key + "=" + value);
  }

  public void delete() {
    namespace.kubectl(
        "delete", toString(), "--ignore-not-found", "--timeout=" + Wait.TEARDOWN.toSeconds() + "s");
    Steps.log("deleted " + this);
  }

  public JsonNode get() {
    var type =
        new ResourceDefinitionContext.Builder()
            .withGroup(GROUP)
            .withVersion(VERSION)
            .withKind(kind)
            .withPlural(plural)
            .withNamespaced(true)
            .build();
    return Json.of(
        Kube.CLIENT
            .genericKubernetesResources(type)
            .inNamespace(namespace.name())
            .withName(name)
            .get());
  }

  public Status status() {
    return new Status(get());
  }

  /** Waits for a status that reflects the current spec and passes the check, and returns it. */
  public Status await(String what, Duration limit, Consumer<Status> check) {
    var seen = new AtomicReference<Status>();
    Wait.until(
        this + " " + what,
        limit,
        () -> {
          seen.set(status());
          seen.get().assertCurrent(check);
        });
    return seen.get();
  }

  public Status awaitReady(Duration limit) {
    return await("is Ready", limit, Status::assertReady);
  }

  public Status awaitReady() {
    return awaitReady(Wait.REACTION);
  }

  public Status awaitReason(String reason, Duration limit) {
    return await(
        "reports " + reason, limit, status -> assertThat(status.reason()).isEqualTo(reason));
  }

  public Status awaitStalled(String reason, Duration limit) {
    return await("is Stalled with " + reason, limit, status -> status.assertStalled(reason));
  }

  /** Returns the reason of each event, once for every time that it occurred. */
  public List<String> events() {
    return Kube.CLIENT
        .v1()
        .events()
        .inNamespace(namespace.name())
        .withField("involvedObject.uid", get().at("/metadata/uid").asText())
        .list()
        .getItems()
        .stream()
        .flatMap(event -> Collections.nCopies(occurrences(event), event.getReason()).stream())
        .toList();
  }

  private static int occurrences(Event event) {
    return event.getSeries() != null
        ? event.getSeries().getCount()
        : Math.max(1, Objects.requireNonNullElse(event.getCount(), 1));
  }

  private ObjectNode manifest(JsonNode spec) {
    return Json.fields(
            "apiVersion: %s/%s, kind: %s, metadata: {name: %s}"
                .formatted(GROUP, VERSION, kind, name))
        .set("spec", spec);
  }

  @Override
  public String toString() {
    return kind.toLowerCase(Locale.ROOT) + "/" + name;
  }
}
