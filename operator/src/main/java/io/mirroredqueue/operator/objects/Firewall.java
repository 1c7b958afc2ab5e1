package io.mirroredqueue.operator.objects;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeerBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPortBuilder;
import java.util.List;

/** Client ports are open to all. Peers reach every port, and the operator reaches the agent. */
public final class Firewall {
  private Firewall() {}

  public static NetworkPolicy of(Names names, String operatorNamespace) {
    var peers =
        new NetworkPolicyPeerBuilder()
            .withNewPodSelector()
            .withMatchLabels(names.selector())
            .endPodSelector()
            .build();
    var operator =
        new NetworkPolicyPeerBuilder()
            .withNewNamespaceSelector()
            .addToMatchLabels("kubernetes.io/metadata.name", operatorNamespace)
            .endNamespaceSelector()
            .withNewPodSelector()
            .addToMatchLabels("app.kubernetes.io/name", Names.OPERATOR)
            .endPodSelector()
            .build();
    return new NetworkPolicyBuilder()
        .withMetadata(names.child(names.name()))
        .withNewSpec()
        .withPolicyTypes("Ingress")
        .withNewPodSelector()
        .withMatchLabels(names.selector())
        .endPodSelector()
        .addNewIngress()
        .withPorts(ports(Listeners.ports(names.cluster().getSpec())))
        .endIngress()
        .addNewIngress()
        .withFrom(peers)
        .endIngress()
        .addNewIngress()
        .withFrom(operator)
        .withPorts(ports(List.of(Ports.AGENT, Ports.MANAGEMENT, Ports.MANAGEMENT_TLS)))
        .endIngress()
        .endSpec()
        .build();
  }

  private static List<NetworkPolicyPort> ports(List<Ports.Port> ports) {
    return ports.stream()
        .map(
            port ->
                new NetworkPolicyPortBuilder()
                    .withProtocol("TCP")
                    .withPort(new IntOrString(port.number()))
                    .build())
        .toList();
  }
}
