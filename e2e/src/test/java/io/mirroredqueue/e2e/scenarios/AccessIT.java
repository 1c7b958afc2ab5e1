package io.mirroredqueue.e2e.scenarios;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mirroredqueue.e2e.broker.Login;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Vhost;
import io.mirroredqueue.e2e.kube.Addresses;
import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.kube.Operator;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Scenarios
@Tag("security")
@Order(6)
class AccessIT {
  @Test
  @Tag("secrets")
  void theAgentNeedsItsTokenAndNoSecretLeaks(Bench bench) throws Exception {
    Cluster cluster = bench.cluster();
    Namespace namespace = cluster.namespace();
    Map<String, String> internal = namespace.secret("orders-internal");
    InetSocketAddress agent = new Addresses(cluster.pods()).ofPod("orders-0", 15680);

    assertThat(ask(agent, "/v1/status", internal.get("agent-token"))).isEqualTo(200);
    for (String path : List.of("/v1/status", "/v1/snapshot", "/v1/commands")) {
      assertThat(ask(agent, path, "wrong")).as(path).isEqualTo(401);
    }

    var visible =
        new ArrayList<>(
            List.of(
                namespace.kubectl(
                    "get", "mq,statefulsets,pods,services,configmaps,events,pvc", "-o", "json"),
                Operator.NAMESPACE.kubectl("logs", Operator.DEPLOYMENT),
                cluster.pods().exec("orders-0", "ps", "-eww", "-o", "args").succeeded()));
    cluster.podNames().forEach(pod -> visible.add(cluster.pods().logs(pod)));
    assertThat(visible.get(2)).as("process arguments").contains("beam.smp", "agent.jar");
    for (String secret :
        List.of(
            internal.get("agent-token"),
            internal.get("erlang-cookie"),
            internal.get("operator-password"),
            cluster.login().password())) {
      assertThat(visible.stream().filter(text -> text.contains(secret)).count())
          .as("places that show a secret")
          .isZero();
    }
  }

  @Test
  @Tag("operator-user")
  void theOperatorsOwnUserIsPutBack(Bench bench) {
    Vhost vhost = bench.vhost();
    bench.cluster().api().delete("users/mirroredqueue-operator");

    vhost.policy("after", "pattern: '.*', mode: all").awaitReady();

    assertThat(vhost.brokerPolicy("after").at("/definition/ha-mode").asText()).isEqualTo("all");
  }

  @Test
  @Tag("default-user")
  void editingTheSecretRotatesTheLogin(Bench bench) {
    Cluster cluster = bench.cluster();
    Namespace namespace = cluster.namespace();
    Login generated = cluster.login();
    var pods = cluster.pods().uids();
    var given = new Login("app admin", "p@ss/wörd #1");
    var rotated = new Login(given.username(), "second");

    cluster.resource().edit("defaultUser: {secretName: mine}");
    cluster.resource().awaitReason("WaitingForInput", Wait.REACTION);
    store(namespace, "mine", new Login(given.username(), "saved by an editor\r\n"));
    assertThat(cluster.resource().awaitStalled("InvalidInput", Wait.REACTION).message())
        .contains("line break");
    store(namespace, "mine", given);
    awaitOnly(cluster, given, generated);
    store(namespace, "mine", rotated);
    awaitOnly(cluster, rotated, given);

    assertThat(cluster.resource().awaitReady().at("binding/name").asText())
        .isEqualTo("orders-default-user");
    assertThat(cluster.defaultUser())
        .containsEntry("type", "rabbitmq")
        .containsEntry(
            "uri", "amqp://app%20admin:second@orders." + namespace.name() + ".svc:5672/%2F");
    assertThat(namespace.secret("orders-management"))
        .isEqualTo(
            Map.of(
                "username",
                rotated.username(),
                "password",
                rotated.password(),
                "uri",
                "http://orders." + namespace.name() + ".svc:15672"));

    cluster.resource().edit("defaultUser: null");
    cluster.resource().awaitReady();
    namespace.patch(
        "secret/orders-default-user",
        "stringData: {username: '%s', password: '%s'}"
            .formatted(generated.username(), generated.password()));
    awaitOnly(cluster, generated, rotated);
    assertThat(cluster.pods().uids()).isEqualTo(pods);
  }

  private static void store(Namespace namespace, String name, Login login) {
    namespace.apply(
        Json.fields("apiVersion: v1, kind: Secret, metadata: {name: " + name + "}")
            .set("stringData", Json.of(login)));
  }

  private static void awaitOnly(Cluster cluster, Login accepted, Login refused) {
    Wait.until(
        "only the new login of " + accepted + " works",
        Wait.REACTION,
        () -> {
          cluster.assertAccepts(accepted, "/");
          assertThatThrownBy(() -> cluster.assertAccepts(refused, "/"))
              .hasMessageContaining("ACCESS_REFUSED");
        });
  }

  private static int ask(InetSocketAddress agent, String path, String token) throws Exception {
    var request =
        HttpRequest.newBuilder(
                URI.create("http://" + agent.getHostString() + ":" + agent.getPort() + path))
            .header("Authorization", "Bearer " + token)
            .timeout(ofSeconds(10))
            .build();
    return HttpClient.newBuilder()
        .proxy(HttpClient.Builder.NO_PROXY)
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
