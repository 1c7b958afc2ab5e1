package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.mirroredqueue.broker.Wording;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.protocol.Http;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.crds.Api;
import io.mirroredqueue.operator.objects.Listeners;
import io.mirroredqueue.operator.objects.Names;
import io.mirroredqueue.operator.objects.Ports;
import java.util.Map;
import java.util.Set;

/** The default user's name and password. */
record Login(String user, String password) {
  static Login in(Secret secret) throws Obstacle {
    var login = new Login(SecretText.of(secret, "username"), SecretText.of(secret, "password"));
    var where = "Secret " + secret.getMetadata().getName();
    if (login.user.isEmpty()
        || login.password.isEmpty()
        || login.user.contains(":")
        || Set.of("guest", NodeConfig.OPERATOR_USER).contains(login.user)) {
      throw new Obstacle(
          Progress.Reason.InvalidInput,
          where
              + " needs a password, and a username that has no colon and is neither guest nor "
              + NodeConfig.OPERATOR_USER);
    }
    var both = login.user + login.password;
    if (!Wording.printable(both).equals(both)) {
      throw new Obstacle(
          Progress.Reason.InvalidInput,
          where
              + " has a line break or another invisible character in its username or password, as a saved file or echo without -n leaves: remove it");
    }
    return login;
  }

  static Login generate() {
    return new Login("default-user", SecretText.random());
  }

  /** The default user's Secret, in the form of a Service Binding. */
  Map<String, String> data(Names names) {
    boolean secure = Listeners.tlsOnly(names.cluster().getSpec());
    var port = Integer.toString((secure ? Ports.AMQP_TLS : Ports.AMQP).number());
    var uri =
        (secure ? "amqps://" : "amqp://")
            + Http.encode(user)
            + ":"
            + Http.encode(password)
            + "@"
            + names.host()
            + ":"
            + port
            + "/%2F";
    return SecretText.encode(
        Map.of(
            "type",
            "rabbitmq",
            "provider",
            Api.GROUP,
            "username",
            user,
            "password",
            password,
            "host",
            names.host(),
            "port",
            port,
            "uri",
            uri));
  }

  /**
   * What messaging-topology-operator reads as a connectionSecret. It sees only Secrets with its
   * label.
   */
  Secret forManagement(Names names) {
    boolean secure = Listeners.tlsOnly(names.cluster().getSpec());
    var uri =
        (secure ? "https://" : "http://")
            + names.host()
            + ":"
            + (secure ? Ports.MANAGEMENT_TLS : Ports.MANAGEMENT).number();
    return new SecretBuilder()
        .withMetadata(
            names
                .child(names.name() + "-management")
                .edit()
                .addToLabels("rabbitmq.com/topology-operator", "true")
                .build())
        .withData(SecretText.encode(Map.of("username", user, "password", password, "uri", uri)))
        .build();
  }

  @Override
  public String toString() {
    return user;
  }
}
