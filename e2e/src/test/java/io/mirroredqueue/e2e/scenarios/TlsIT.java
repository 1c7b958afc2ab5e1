package io.mirroredqueue.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.ResolvedInetAddress;
import io.mirroredqueue.e2e.broker.Authority;
import io.mirroredqueue.e2e.cluster.Cluster;
import io.mirroredqueue.e2e.cluster.Turnover;
import io.mirroredqueue.e2e.cluster.Workload;
import io.mirroredqueue.e2e.kube.Addresses;
import io.mirroredqueue.e2e.kube.Lab;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Wait;
import io.mirroredqueue.e2e.suite.Bench;
import io.mirroredqueue.e2e.suite.Scenarios;
import io.mirroredqueue.e2e.suite.Selection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Scenarios
@Tag("security")
@Order(20)
class TlsIT {
  private static final int AMQPS = 5671;
  private static final String SECRET = "orders-tls";

  @Test
  @Tag("tls")
  void aRenewedCertificateIsServedWithoutARestart(Bench bench, @TempDir Path folder)
      throws Exception {
    Lab.required("to reach the pods' own addresses");
    Cluster cluster = bench.ownCluster();
    cluster.create(
        "tls: {secretName: %s, clientCertificates: Required, closePlainPorts: true}, plugins: [rabbitmq_mqtt, rabbitmq_stomp, rabbitmq_stream]"
            .formatted(SECRET));
    assertThat(cluster.resource().awaitReason("WaitingForInput", Wait.REACTION).message())
        .contains(SECRET);
    Authority first = Authority.create(folder, "first");
    first.store(cluster.namespace(), SECRET);
    cluster.resource().awaitReady(Wait.RECOVERY);
    var pods = cluster.pods().uids();
    var addresses = new Addresses(cluster.pods());

    assertThat(cluster.defaultUser().get("uri")).startsWith("amqps://");
    for (int plain : List.of(5672, 15672, 1883, 61613, 5552)) {
      assertThat(opens(addresses.ofPod("orders-0", plain)))
          .as("plain port %s is open", plain)
          .isFalse();
    }
    for (int secure : List.of(AMQPS, 15671, 8883, 61614, 5551)) {
      assertThat(opens(addresses.ofService(secure))).as("TLS port %s is open", secure).isTrue();
    }
    SSLContext anonymous = first.client(false);
    assertThatThrownBy(() -> connect(cluster, addresses.ofService(AMQPS), anonymous))
        .as("a client without a certificate")
        .isInstanceOf(IOException.class);

    try (Connection old = connect(cluster, addresses.ofService(AMQPS), first.client(true))) {
      Channel channel = old.createChannel();
      channel.confirmSelect();
      channel.queueDeclare("secure", true, false, false, null);
      publish(channel);

      // Another authority, so that neither side can get by on what it trusted before.
      Authority second = Authority.create(folder, "second");
      second.store(cluster.namespace(), SECRET);
      // Any change to a pod makes its kubelet mount Secrets now, and not in a minute or so.
      cluster.namespace().kubectl("annotate", "pods", "--all", "renewed=true");
      SSLContext renewed = second.client(true);
      for (String pod : cluster.podNames()) {
        Wait.until(
            pod + " serves the new certificate",
            Wait.RECOVERY,
            () ->
                assertThatCode(() -> connect(cluster, addresses.ofPod(pod, AMQPS), renewed).close())
                    .doesNotThrowAnyException());
      }
      publish(channel);
      assertThat(channel.queueDeclarePassive("secure").getMessageCount()).isEqualTo(2);
    }

    cluster.policy("after", Json.fields("pattern: '.*', mode: all")).awaitReady();
    assertThat(cluster.ctl().queues("/"))
        .singleElement()
        .satisfies(queue -> assertThat(queue.synchronised()).hasSize(2));
    assertThat(cluster.pods().uids()).isEqualTo(pods);
  }

  @Test
  @Tag("tls-roll")
  @Tag(Selection.LONG)
  void tlsIsRolledInAndOutUnderTraffic(Bench bench, @TempDir Path folder) throws Exception {
    Workload workload = Workload.start(bench.vhost());
    Cluster cluster = bench.cluster();
    Authority authority = Authority.create(folder, "only");
    authority.store(cluster.namespace(), SECRET);

    var turnover = new Turnover(cluster);
    cluster
        .resource()
        .edit(
            "tls: {secretName: " + SECRET + "}, plugins: [rabbitmq_web_mqtt, rabbitmq_web_stomp]");
    turnover.awaitAllReplaced();
    connect(cluster, new Addresses(cluster.pods()).ofService(AMQPS), authority.client(false))
        .close();
    assertThat(List.of(15671, 15672, 15673, 15674, 15675, 15676))
        .allMatch(port -> opens(new Addresses(cluster.pods()).ofService(port)));

    turnover = new Turnover(cluster);
    cluster.resource().edit("tls: null, plugins: null");
    turnover.awaitAllReplaced();
    workload.verify();
  }

  private static void publish(Channel channel) throws Exception {
    channel.basicPublish("", "secure", MessageProperties.PERSISTENT_BASIC, new byte[1]);
    channel.waitForConfirmsOrDie(5000);
  }

  private static Connection connect(Cluster cluster, InetSocketAddress address, SSLContext tls)
      throws IOException, TimeoutException {
    var factory = new ConnectionFactory();

    factory.setUsername(cluster.login().username());
    factory.setPassword(cluster.login().password());
    factory.setAutomaticRecoveryEnabled(false);
    factory.setConnectionTimeout(5000);
    factory.setSocketFactory(tls.getSocketFactory());
    // By the name in the certificate, which only the cluster's own DNS knows.
    var named = InetAddress.getByAddress(Cluster.NAME, address.getAddress().getAddress());
    return factory.newConnection(
        () -> List.of(new ResolvedInetAddress(Cluster.NAME, named, address.getPort())));
  }

  private static boolean opens(InetSocketAddress address) {
    try (var socket = new Socket()) {
      socket.connect(address, 3000);
      return true;
    } catch (IOException closed) {
      return false;
    }
  }
}
