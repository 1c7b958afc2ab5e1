package io.mirroredqueue.operator.cluster;

import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.protocol.AgentClient;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.Endpoint;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.operator.objects.Ports;
import io.mirroredqueue.operator.observe.ClusterObserver;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Set;

/** Management calls as the operator's own user, through the node that gave the snapshot. */
public final class BrokerAccess {
  @FunctionalInterface
  public interface Calls {
    void make(ManagementClient broker) throws IOException;
  }

  private final ClusterObserver observer;
  private final Snapshot snapshot;
  private final String password;
  private final Set<X509Certificate> pinned;

  BrokerAccess(
      ClusterObserver observer,
      Snapshot snapshot,
      Internals internals,
      Set<X509Certificate> pinned) {
    this.observer = observer;
    this.snapshot = snapshot;
    this.password = internals.operatorPassword();
    this.pinned = pinned;
  }

  /** The calls must be safe to repeat: they are, once, if our user had to be put back. */
  public void call(Calls calls) throws IOException {
    var broker = as(NodeConfig.OPERATOR_USER, password);
    try {
      calls.make(broker);
    } catch (ManagementClient.Unauthorised e) {
      agent().send(new Command.RestoreOperatorUser());
      calls.make(broker);
    }
  }

  ManagementClient as(String user, String secret) throws IOException {
    var port = pinned.isEmpty() ? Ports.MANAGEMENT : Ports.MANAGEMENT_TLS;
    return new ManagementClient(
        new Endpoint(observer.uri(snapshot.observer(), port.number()), pinned), user, secret);
  }

  public AgentClient agent() throws IOException {
    return observer.agent(snapshot.observer());
  }

  public Snapshot snapshot() {
    return snapshot;
  }
}
