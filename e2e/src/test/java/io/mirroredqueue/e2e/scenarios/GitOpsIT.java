package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.e2e.broker.Wanted;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.install.Declared;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Resource;
import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("declared")
@Order(15)
class GitOpsIT {
  private static final Path FOLDER = Checkout.file("e2e/src/test/resources/gitops");
  private static final List<String> TRACKING =
      List.of("app.kubernetes.io/instance", "argocd.argoproj.io/tracking-id");

  @Test
  @Tag("gitops")
  @Tag(Selection.LONG)
  @Order(1)
  void aFolderAppliedBackwardsConvergesAndLeavesNoDiff(Bench bench) {
    Cluster cluster = bench.ownCluster();
    Namespace namespace = cluster.namespace();
    var declared = new Declared(namespace);

    declared.apply(FOLDER.resolve("3-policy.yaml"));
    awaitWaiting(Resource.policy(namespace, "two"));
    declared.apply(FOLDER.resolve("2-cluster.yaml"));
    awaitWaiting(cluster.resource());
    declared.apply(FOLDER.resolve("1-definitions.yaml"));

    declared.awaitReady("the folder");
    assertThat(cluster.ctl().queues("shop"))
        .singleElement()
        .matches(queue -> Wanted.synced(2).under("two").metBy(queue, cluster.podNames()));
    assertThat(namespace.kubectl("diff", "-f", FOLDER.toString())).isEmpty();
    assertThat(declared.resources())
        .as("resources whose spec nobody has written to")
        .hasSize(2)
        .allMatch(resource -> resource.at("/metadata/generation").asInt() == 1);
    assertThat(keys(cluster.resource().get())).containsAll(TRACKING);
    List<JsonNode> kept = namespace.get("pvc,secrets").path("items").valueStream().toList();
    assertThat(kept.stream().map(object -> object.at("/metadata/name").asText()))
        .contains("data-orders-0", "orders-default-user", "orders-internal");
    for (JsonNode object : kept) {
      assertThat(keys(object))
          .as("%s", object.at("/metadata/name"))
          .doesNotContainAnyElementsOf(TRACKING);
    }
    bench.shareCluster();
  }

  @Test
  @Tag("storage")
  @Tag(Selection.LONG)
  @Order(2)
  void claimsGrowWithoutARestartAndNeverShrink(Bench bench) {
    Lab.required("for a storage class that allows expansion");
    Cluster cluster = bench.useUpCluster();
    var pods = cluster.pods().uids();

    cluster.resource().edit("storage: {size: 12Gi}");

    Wait.until(
        "every claim asks for the new size",
        Wait.REACTION,
        () ->
            assertThat(
                    cluster.podNames().stream()
                        .map(pod -> cluster.namespace().get("pvc/data-" + pod))
                        .map(claim -> claim.at("/spec/resources/requests/storage").asText()))
                .containsOnly("12Gi"));
    cluster.pods().assertUntouchedSince(pods);
    cluster.resource().awaitReady();
    Command shrink = cluster.resource().dryRun(Json.fields("storage: {size: 11Gi}"));
    assertThat(shrink.exitCode()).isNotZero();
    assertThat(shrink.errors()).contains("storage.size cannot shrink");
  }

  private static void awaitWaiting(Resource resource) {
    resource.await(
        "waits for what it needs",
        Wait.REACTION,
        status -> assertThat(status.is("Ready")).isFalse());
  }

  /** Returns the keys of an object's labels and annotations. */
  private static List<String> keys(JsonNode object) {
    return Stream.of("labels", "annotations")
        .flatMap(part -> object.path("metadata").path(part).propertyStream())
        .map(Map.Entry::getKey)
        .toList();
  }
}
