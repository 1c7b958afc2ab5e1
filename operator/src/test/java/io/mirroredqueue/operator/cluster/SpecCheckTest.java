package io.mirroredqueue.operator.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mirroredqueue.operator.Manifests;
import io.mirroredqueue.operator.objects.Names;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecCheckTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      config: {cluster_partition_handling: ignore}                    | spec.config.cluster_partition_handling is set by the operator
      config: {cluster_formation.peer_discovery_backend: k8s}         | is set by the operator
      config: {"a = 1 #": x}                                          | is not a rabbitmq.conf key
      config: {cluster_name: [a]}                                     | must be a number, a boolean or a string
      config: {cluster_name: $(default_pass)}                         | would expand
      config: {cluster_name: "it's #1"}                               | would misread
      config: {ssl_options.keyfile: /x}, tls: {secretName: s}         | is set by spec.tls
      pod: {env: [{name: RABBITMQ_NODENAME, value: x}]}               | RABBITMQ_NODENAME
      config: {auth_backends.1: ldap}                                 | add internal
      config: {management.disable_basic_auth: true}                   | lock the operator out
      plugins: [rabbitmq_web_mqtt], tls: {secretName: s, clientCertificates: Required} | cannot enforce
      service: {name: orders-1}                                       | spec.service.name
      resources: {limits: {memory: 128Mi}}                            | at least 384Mi
      """)
  void theCauseIsNamed(String spec, String cause) {
    assertThatThrownBy(() -> SpecCheck.check(new Names(Manifests.cluster(spec))))
        .isInstanceOf(Obstacle.class)
        .hasMessageContaining(cause);
  }
}
