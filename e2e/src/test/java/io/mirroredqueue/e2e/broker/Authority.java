package io.mirroredqueue.e2e.broker;

import io.mirroredqueue.e2e.kube.Namespace;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A throwaway certificate authority, with one certificate for the server and one for a client. */
public record Authority(Path folder) {
  private static final String PASSWORD = "throwaway";

  public static Authority create(Path parent, String name) throws IOException {
    var authority = new Authority(Files.createDirectory(parent.resolve(name)));
    authority.request("ca", "-subj", "/CN=" + name);
    for (String leaf : List.of("tls", "client")) {
      authority.request(
          leaf,
          "-subj",
          "/CN=" + leaf,
          "-CA",
          authority.file("ca.crt"),
          "-CAkey",
          authority.file("ca.key"),
          "-addext",
          "basicConstraints=CA:FALSE",
          "-addext",
          "subjectAltName=DNS:orders");
    }
    Command.run(
            List.of(
                "openssl",
                "pkcs12",
                "-export",
                "-in",
                authority.file("client.crt"),
                "-inkey",
                authority.file("client.key"),
                "-out",
                authority.file("client.p12"),
                "-passout",
                "pass:" + PASSWORD),
            "")
        .succeeded();
    return authority;
  }

  /** Creates or renews a kubernetes.io/tls Secret. */
  public void store(Namespace namespace, String secret) {
    namespace.apply(
        Json.parse(
            namespace.kubectl(
                "create",
                "secret",
                "generic",
                secret,
                "--type=kubernetes.io/tls",
                "--dry-run=client",
                "-o",
                "json",
                "--from-file=" + file("tls.crt"),
                "--from-file=" + file("tls.key"),
                "--from-file=" + file("ca.crt"))));
  }

  /** Returns a client's side of TLS, which trusts this authority alone. */
  public SSLContext client(boolean withCertificate) throws IOException, GeneralSecurityException {
    var trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry("ca", read("ca.crt"));
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    var keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(
        KeyStore.getInstance(folder.resolve("client.p12").toFile(), PASSWORD.toCharArray()),
        PASSWORD.toCharArray());
    var context = SSLContext.getInstance("TLS");
    context.init(withCertificate ? keys.getKeyManagers() : null, trust.getTrustManagers(), null);
    return context;
  }

  private Certificate read(String name) throws IOException, GeneralSecurityException {
    try (var in = Files.newInputStream(folder.resolve(name))) {
      return CertificateFactory.getInstance("X.509").generateCertificate(in);
    }
  }

  private void request(String name, String... more) {
    var line =
        new ArrayList<>(
            List.of(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-days",
                "2",
                "-keyout",
                file(name + ".key"),
                "-out",
                file(name + ".crt")));
    line.addAll(List.of(more));
    Command.run(line, "").succeeded();
  }

  private String file(String name) {
    return folder.resolve(name).toString();
  }
}
