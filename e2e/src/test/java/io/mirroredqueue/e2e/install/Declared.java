package io.mirroredqueue.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Status;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.nio.file.Path;
import java.util.List;

/** All of the operator's resources in a namespace, whichever files they came from. */
public record Declared(Namespace namespace) {
  public void apply(Path file) {
    Steps.log(namespace.kubectl("apply", "-f", file.toString()).replace("\n", "; "));
  }

  public List<JsonNode> resources() {
    return namespace.get("mq").path("items").valueStream().toList();
  }

  public void awaitReady(String what) {
    Wait.until(
        what + " is Ready",
        Wait.RECOVERY,
        () -> {
          List<JsonNode> resources = resources();
          assertThat(resources).as("resources").isNotEmpty();
          resources.forEach(resource -> new Status(resource).assertCurrent(Status::assertReady));
        });
  }
}
