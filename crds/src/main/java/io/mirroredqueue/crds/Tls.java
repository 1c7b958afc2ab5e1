package io.mirroredqueue.crds;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

public record Tls(
    @Required
        @Size(min = 1, max = 253)
        @JsonPropertyDescription(
            "A kubernetes.io/tls Secret. A renewed certificate is served without a restart.")
        String secretName,
    @Default("None")
        @JsonPropertyDescription(
            "Whether messaging clients must show a certificate signed by the Secret's ca.crt. The management port never asks for one.")
        ClientCertificates clientCertificates,
    @Default("false")
        @JsonPropertyDescription(
            "When true, messaging and management are served over TLS only. Metrics stay plain.")
        boolean closePlainPorts) {

  public enum ClientCertificates {
    None,
    Optional,
    Required
  }
}
