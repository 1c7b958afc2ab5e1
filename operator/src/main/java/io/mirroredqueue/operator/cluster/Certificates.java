package io.mirroredqueue.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Pod;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.crds.Tls;
import io.mirroredqueue.operator.objects.NodePod;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The certificates that a cluster's nodes may show to the operator. */
final class Certificates {
  /** Long enough for every kubelet to have mounted a renewed Secret. */
  private static final Duration OVERLAP = Duration.ofMinutes(10);

  private final Inputs inputs;
  private final Map<X509Certificate, Instant> lastSeen = new HashMap<>();

  Certificates(Inputs inputs) {
    this.inputs = inputs;
  }

  /**
   * Checked before it goes into the pod template, where a bad Secret would keep a node from
   * booting.
   */
  void check(Cached cached) throws Obstacle {
    var tls = cached.names().cluster().getSpec().tls();
    if (tls != null) {
      var keys =
          tls.clientCertificates() == Tls.ClientCertificates.None
              ? new String[] {"tls.key"}
              : new String[] {"tls.key", "ca.crt"};
      inputs.secret(cached, tls.secretName(), "spec.tls", keys);
      pins(cached, tls.secretName());
    }
  }

  /** Goes by the pod and not by the spec, since they differ while TLS is rolled in or out. */
  Optional<Set<X509Certificate>> of(Cached cached, Pod pod) {
    var secret = NodePod.tlsSecret(pod);
    try {
      return Optional.of(secret.isEmpty() ? Set.of() : pins(cached, secret.get()));
    } catch (Obstacle reportedByCheck) {
      // The pod still serves what it mounted last.
      return lastSeen.isEmpty() ? Optional.empty() : Optional.of(Set.copyOf(lastSeen.keySet()));
    }
  }

  private Set<X509Certificate> pins(Cached cached, String name) throws Obstacle {
    var pem = SecretText.of(inputs.secret(cached, name, "spec.tls", "tls.crt"), "tls.crt");
    var now = Instant.now();
    try {
      lastSeen.put(
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8))),
          now);
    } catch (CertificateException e) {
      throw new Obstacle(
          Progress.Reason.InvalidInput, "tls.crt in Secret " + name + " is not a PEM certificate");
    }
    lastSeen.values().removeIf(seen -> seen.plus(OVERLAP).isBefore(now));
    return Set.copyOf(lastSeen.keySet());
  }
}
