package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.Secret;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.operator.objects.Names;
import io.mirroredqueue.operator.objects.Ports;
import java.util.Map;

/** The default user's name and password. */
record Login(String user, String password) {
  static Login in(Secret secret) {
    return new Login(SecretText.of(secret, "username"), SecretText.of(secret, "password"));
  }

  static Login generate() {
    return new Login("admin", SecretText.random());
  }

  /**
   * The Secret's data. All but the name and the password is derived, and follows an edit of those.
   */
  Map<String, String> data(Names names) {
    var host = names.clientService() + "." + names.namespace() + ".svc";
    var port = Integer.toString(Ports.AMQP.number());
    var uri =
        "amqp://"
            + Http.encode(user)
            + ":"
            + Http.encode(password)
            + "@"
            + host
            + ":"
            + port
            + "/%2F";
    return SecretText.encode(
        Map.of("username", user, "password", password, "host", host, "port", port, "uri", uri));
  }

  @Override
  public String toString() {
    return user;
  }
}
