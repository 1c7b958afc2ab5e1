package io.mirroredqueue.e2e.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.mirroredqueue.e2e.run.Json;
import java.util.List;
import java.util.function.Consumer;

/** What a custom resource said about itself at one moment. */
public record Status(JsonNode resource) {
  public JsonNode at(String path) {
    return resource.at("/status/" + path);
  }

  public int count(String path) {
    return at(path).asInt();
  }

  public boolean is(String type) {
    return condition(type).path("status").asText().equals("True");
  }

  public String reason() {
    return condition("Ready").path("reason").asText();
  }

  public String message() {
    return condition("Ready").path("message").asText();
  }

  public List<String> warnings() {
    return Json.strings(at("warnings"));
  }

  public void assertReady() {
    assertThat(is("Ready")).as("Ready").isTrue();
    assertThat(is("Stalled")).as("Stalled").isFalse();
  }

  public void assertStalled(String reason) {
    assertThat(is("Stalled")).as("Stalled").isTrue();
    assertThat(condition("Stalled").path("reason").asText()).isEqualTo(reason);
    assertThat(reason()).isEqualTo(reason);
    assertThat(is("Ready")).as("Ready").isFalse();
    assertThat(is("Reconciling")).as("Reconciling together with Stalled").isFalse();
  }

  /** Applies a check to a status that must reflect the current spec, quoting it on failure. */
  public void assertCurrent(Consumer<Status> check) {
    try {
      assertCurrent();
      check.accept(this);
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + "\nstatus: " + resource.path("status"), e);
    }
  }

  private void assertCurrent() {
    assertThat(at("observedGeneration").asLong(-1))
        .as("observedGeneration")
        .isEqualTo(resource.at("/metadata/generation").asLong());
  }

  private JsonNode condition(String type) {
    return at("conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }
}
