package io.mirroredqueue.e2e.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A namespace of the suite's, which enforces the restricted Pod Security level. */
public record Namespace(String name) {
  private static final String LABEL = "mirroredqueue.io/e2e";

  public static Namespace create() {
    String name = "e2e-" + Long.toString(System.currentTimeMillis(), 36);
    var namespace = new Namespace(name);
    namespace.apply(
        Json.fields(
            """
        apiVersion: v1, kind: Namespace,
        metadata: {name: %s, labels: {%s: 'true', pod-security.kubernetes.io/enforce: restricted}}
        """
                .formatted(name, LABEL)));
    Steps.log("created namespace " + name);
    return namespace;
  }

  /** Returns the namespaces that this run or an earlier one made. */
  public static List<Namespace> all() {
    return Kube.CLIENT.namespaces().withLabel(LABEL).list().getItems().stream()
        .map(found -> new Namespace(found.getMetadata().getName()))
        .toList();
  }

  public String kubectl(String... arguments) {
    return attempt(arguments).succeeded();
  }

  public Command attempt(String... arguments) {
    return attemptWithInput("", arguments);
  }

  public Command attemptWithInput(String input, String... arguments) {
    return Kube.attempt(input, Stream.concat(Stream.of("-n", name), Stream.of(arguments)).toList());
  }

  public void apply(JsonNode manifest) {
    attemptWithInput(manifest.toString(), "apply", "-f", "-").succeeded();
  }

  /** Reads an object such as {@code service/orders}, which must exist. */
  public JsonNode get(String object) {
    return Json.parse(kubectl("get", object, "-o", "json"));
  }

  public Map<String, String> secret(String secret) {
    return Kube.CLIENT
        .secrets()
        .inNamespace(name)
        .withName(secret)
        .require()
        .getData()
        .entrySet()
        .stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey,
                entry -> new String(Base64.getDecoder().decode(entry.getValue()), UTF_8)));
  }

  public void patch(String object, String fields) {
    kubectl("patch", object, "--type=merge", "-p", Json.fields(fields).toString());
  }

  public boolean exists() {
    return Kube.CLIENT.namespaces().withName(name).get() != null;
  }

  public void startDeleting() {
    Kube.kubectl("delete", "namespace", name, "--wait=false", "--ignore-not-found");
  }

  public void awaitGone() {
    Wait.until(
        "namespace " + name + " is gone",
        Wait.TEARDOWN,
        () -> assertThat(exists()).as("it exists").isFalse());
  }

  /** Removes the namespace without relying on the product, whose teardown has its own scenarios. */
  public void discard() {
    if (!exists()) {
      return;
    }
    startDeleting();
    attempt("delete", "statefulsets", "--all", "--wait=false");
    Wait.until(
        "the pods of namespace " + name + " are gone",
        Wait.TEARDOWN,
        () -> {
          kubectl("delete", "pods", "--all", "--grace-period=1", "--wait=false");
          assertThat(Kube.CLIENT.pods().inNamespace(name).list().getItems().size())
              .as("pods left")
              .isZero();
        });
  }
}
