package io.mirroredqueue.e2e.traffic;

import static java.time.Duration.ofSeconds;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.mirroredqueue.e2e.broker.Login;
import io.mirroredqueue.e2e.run.Wait;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Opens AMQP connections to one vhost, with a timeout on everything. */
public record Amqp(Supplier<InetSocketAddress> address, Login login, String vhost) {
  public static final int PORT = 5672;

  /** Work on an open channel. */
  public interface Work {
    void on(Channel channel) throws IOException, TimeoutException, InterruptedException;
  }

  /** Does work on a connection of its own. */
  public void with(Work work) {
    Channel channel = null;
    try {
      channel = open(ofSeconds(20));
      work.on(channel);
      channel.close();
    } catch (IOException | TimeoutException e) {
      throw new IllegalStateException("AMQP in vhost " + vhost + ": " + e + ", " + e.getCause(), e);
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    } finally {
      hangUp(channel);
    }
  }

  public Channel open(Duration patience) throws IOException, TimeoutException {
    InetSocketAddress target = address.get();
    var factory = new ConnectionFactory();
    factory.setHost(target.getHostString());
    factory.setPort(target.getPort());
    factory.setUsername(login.username());
    factory.setPassword(login.password());
    factory.setVirtualHost(vhost);
    factory.setAutomaticRecoveryEnabled(false);
    factory.setRequestedHeartbeat(5);
    int millis = (int) patience.toMillis();
    factory.setConnectionTimeout(millis / 2);
    // The client gives each of the handshake's two halves half of this.
    factory.setHandshakeTimeout(2 * millis);
    factory.setChannelRpcTimeout(millis);
    Connection connection = factory.newConnection();
    try {
      return connection.createChannel();
    } catch (IOException | RuntimeException e) {
      connection.abort(100);
      throw e;
    }
  }

  public static void hangUp(Channel channel) {
    if (channel != null) {
      channel.getConnection().abort(100);
    }
  }
}
