package io.mirroredqueue.agent;

import io.mirroredqueue.broker.protocol.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Makes the broker serve a renewed certificate as soon as the kubelet has mounted it. */
final class CertificateWatch {
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private CertificateWatch() {}

  static void start(Bridge bridge) throws IOException {
    var certificate = Path.of(NodeConfig.TLS_DIR, "tls.crt");
    if (Files.exists(certificate)) {
      var first = certificate.toRealPath();
      new Thread(() -> watch(bridge, certificate, first), "certificates").start();
    }
  }

  /** The kubelet writes each version of a Secret to a new folder, and moves a link to it. */
  private static void watch(Bridge bridge, Path certificate, Path first) {
    var served = first;
    while (true) {
      Pause.of(PERIOD);
      try {
        var mounted = certificate.toRealPath();
        if (!mounted.equals(served) && bridge.local().isPresent()) {
          bridge.reloadCertificates();
          Log.say("the TLS Secret has changed; new connections get its certificate");
          served = mounted;
        }
      } catch (IOException e) {
        Log.say("cannot reload the certificate yet: " + e.getMessage());
      }
    }
  }
}
