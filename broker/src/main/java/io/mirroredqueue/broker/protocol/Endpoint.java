package io.mirroredqueue.broker.protocol;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** Where an HTTP server is and, for TLS, the certificates that it may show. */
public record Endpoint(URI base, Set<X509Certificate> pinned) {
  public static Endpoint plain(URI base) {
    return new Endpoint(base, Set.of());
  }

  HttpURLConnection open(String path) throws IOException {
    var url =
        URI.create((pinned.isEmpty() ? "http://" : "https://") + base.getRawAuthority() + path)
            .toURL();
    var connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    if (connection instanceof HttpsURLConnection secure) {
      try {
        var context = SSLContext.getInstance("TLS");
        context.init(null, new TrustManager[] {new Pins(pinned)}, null);
        secure.setSSLSocketFactory(context.getSocketFactory());
      } catch (GeneralSecurityException e) {
        throw new IOException(e);
      }
      // Pods are called by address, which no certificate names. The pin says more than a name
      // would.
      secure.setHostnameVerifier((host, session) -> true);
    }
    return connection;
  }

  /** Trusts exactly these certificates, and nothing else that their issuer has signed. */
  private record Pins(Set<X509Certificate> pinned) implements X509TrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      if (!pinned.contains(chain[0])) {
        throw new CertificateException(
            "the node shows a certificate that is not the one in the TLS Secret; after a renewal that passes within two minutes");
      }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      throw new CertificateException("only servers are checked");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
