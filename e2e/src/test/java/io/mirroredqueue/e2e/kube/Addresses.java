package io.mirroredqueue.e2e.kube;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.LocalPortForward;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Where a cluster's ports are reached: directly on the lab, through loopback forwards elsewhere.
 */
public final class Addresses {
  private final Pods pods;
  private final Map<String, LocalPortForward> forwards = new ConcurrentHashMap<>();

  public Addresses(Pods pods) {
    this.pods = pods;
  }

  public InetSocketAddress ofService(int port) {
    if (!Lab.present()) {
      return ofPod(pods.witness(), port);
    }
    var service =
        Kube.CLIENT
            .services()
            .inNamespace(pods.namespace().name())
            .withName(pods.cluster())
            .require();
    return new InetSocketAddress(service.getSpec().getClusterIP(), port);
  }

  public InetSocketAddress ofPod(String name, int port) {
    Pod pod = pods.get(name);
    if (Lab.present()) {
      return new InetSocketAddress(
          Objects.requireNonNull(pod.getStatus().getPodIP(), name + " has no address yet"), port);
    }
    InetAddress loopback = InetAddress.getLoopbackAddress();
    LocalPortForward forward =
        forwards.computeIfAbsent(
            pod.getMetadata().getUid() + ":" + port,
            key -> Kube.CLIENT.pods().resource(pod).portForward(port, loopback, 0));
    return new InetSocketAddress(loopback, forward.getLocalPort());
  }
}
