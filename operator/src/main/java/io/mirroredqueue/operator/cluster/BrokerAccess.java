package io.mirroredqueue.operator.cluster;

import io.mirroredqueue.broker.management.ManagementClient;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.protocol.NodeConfig;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.operator.objects.Ports;
import io.mirroredqueue.operator.observe.ClusterObserver;
import java.io.IOException;

/** Management calls as the operator's own user, through the node that gave the snapshot. */
public final class BrokerAccess {
  @FunctionalInterface
  public interface Calls {
    void make(ManagementClient broker) throws IOException;
  }

  private final ClusterObserver observer;
  private final String node;
  private final String password;

  BrokerAccess(ClusterObserver observer, Snapshot snapshot, Internals internals) {
    this.observer = observer;
    this.node = snapshot.observer();
    this.password = internals.operatorPassword();
  }

  /** The calls must be safe to repeat: they are, once, if our user had to be put back. */
  public void call(Calls calls) throws IOException {
    var broker = as(NodeConfig.OPERATOR_USER, password);
    try {
      calls.make(broker);
    } catch (ManagementClient.Unauthorised e) {
      observer.agent(node).send(new Command.RestoreOperatorUser());
      calls.make(broker);
    }
  }

  ManagementClient as(String user, String secret) throws IOException {
    return new ManagementClient(observer.uri(node, Ports.MANAGEMENT.number()), user, secret);
  }
}
