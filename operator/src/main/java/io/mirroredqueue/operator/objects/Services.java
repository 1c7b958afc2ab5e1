package io.mirroredqueue.operator.objects;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import java.util.List;
import java.util.stream.Stream;

/** The Service for clients, and one for each node. */
public final class Services {
  private Services() {}

  public static Service forClients(Names names) {
    var spec = names.cluster().getSpec();
    return new ServiceBuilder()
        .withMetadata(
            names
                .child(names.clientService())
                .edit()
                .withAnnotations(spec.service().annotations())
                .build())
        .withNewSpec()
        .withType(spec.service().type().name())
        .withSelector(names.selector())
        .withPorts(byName(ports(Listeners.ports(spec))))
        .endSpec()
        .build();
  }

  /** A fixed address for the node's name, so that no DNS cache points at its previous pod. */
  public static Service forNode(Names names, String pod) {
    return new ServiceBuilder()
        .withMetadata(names.child(pod))
        .withNewSpec()
        .withType("ClusterIP")
        .withPublishNotReadyAddresses(true)
        .withSelector(names.selector())
        .addToSelector("statefulset.kubernetes.io/pod-name", pod)
        .withPorts(ports(Stream.concat(Ports.PEER.stream(), Ports.CLI.stream()).toList()))
        .endSpec()
        .build();
  }

  /** During a roll that adds a port, its clients then go only to the pods that have it. */
  private static List<ServicePort> byName(List<ServicePort> ports) {
    return ports.stream()
        .map(port -> port.edit().withTargetPort(new IntOrString(port.getName())).build())
        .toList();
  }

  private static List<ServicePort> ports(List<Ports.Port> ports) {
    return ports.stream()
        .map(port -> new ServicePortBuilder().withName(port.name()).withPort(port.number()).build())
        .toList();
  }
}
