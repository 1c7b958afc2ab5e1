package io.mirroredqueue.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.migration.Survey;
import io.mirroredqueue.broker.protocol.Command;
import io.mirroredqueue.broker.snapshot.NodeNames;
import io.mirroredqueue.broker.snapshot.Snapshot;
import io.mirroredqueue.broker.snapshot.Stopping;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Calls mq_bridge, our module inside the broker's VM. Names travel as JSON data, never as code. */
final class Bridge {
  private static final int TAG_LENGTH = 32;
  private static final Duration QUICK = Duration.ofSeconds(2);
  private static final Duration SLOW = Duration.ofSeconds(100);

  /** The broker's state, read without asking any peer. */
  record Local(
      State state, List<String> members, List<String> sees, String database, long revision) {
    enum State {
      @JsonEnumDefaultValue
      BOOTING,
      /** For the tables of a peer that may be newer. */
      WAITING,
      /** Has its database and its queues, and is starting its plugins. */
      CLUSTERED,
      RUNNING,
      STOPPED
    }

    boolean inMajority() {
      return state == State.RUNNING && NodeNames.isMajority(sees.size(), members.size());
    }
  }

  /** A snapshot as JSON, which is empty if the caller had this tag already. */
  @SuppressWarnings("ArrayRecordComponent") // Large, and never compared.
  record Tagged(String tag, byte[] json) {}

  private final Path socket;
  private final ScheduledThreadPoolExecutor timeouts = new ScheduledThreadPoolExecutor(1);

  Bridge(Path socket) {
    this.socket = socket;
    timeouts.setRemoveOnCancelPolicy(true);
  }

  /** Empty while the VM is not up, or does not answer. */
  Optional<Local> local() {
    try {
      return Optional.of(Json.MAPPER.readValue(call(Map.of("type", "Local"), QUICK), Local.class));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  Tagged snapshotUnless(String tag) throws IOException {
    var reply = call(Map.of("type", "Snapshot", "unless", tag), Duration.ofSeconds(30));
    return new Tagged(
        new String(reply, 0, TAG_LENGTH, UTF_8),
        Arrays.copyOfRange(reply, TAG_LENGTH, reply.length));
  }

  Snapshot snapshot() throws IOException {
    return Json.MAPPER.readValue(snapshotUnless("").json(), Snapshot.class);
  }

  byte[] depths() throws IOException {
    return call(Map.of("type", "Depths"), SLOW);
  }

  byte[] survey(Survey.Scope scope) throws IOException {
    return call(
        Map.of("type", "Survey", "vhosts", scope.vhosts(), "pattern", scope.pattern()), SLOW);
  }

  void announce(Stopping state) throws IOException {
    call(Map.of("type", "Stopping", "state", state), QUICK);
  }

  void closeClients() throws IOException {
    call(Map.of("type", "CloseClients"), Duration.ofSeconds(15));
  }

  void announceClosed() throws IOException {
    call(Map.of("type", "Closed"), QUICK);
  }

  void reloadCertificates() throws IOException {
    call(Map.of("type", "ReloadCertificates"), QUICK);
  }

  void stopApp() throws IOException {
    call(Map.of("type", "StopApp"), SLOW);
  }

  void putAdministrator(String user, String password) throws IOException {
    call(Map.of("type", "Administrator", "user", user, "password", password), SLOW);
  }

  void forward(Command command) throws IOException {
    call(command, SLOW);
  }

  private byte[] call(Object request, Duration timeout) throws IOException {
    try (var channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      // Channels have no read timeout, but closing one ends the read.
      var timer =
          timeouts.schedule(
              () -> {
                channel.close();
                return true;
              },
              timeout.toMillis(),
              TimeUnit.MILLISECONDS);
      try {
        return exchange(channel, Json.MAPPER.writeValueAsBytes(request));
      } finally {
        timer.cancel(false);
      }
    }
  }

  private static byte[] exchange(SocketChannel channel, byte[] request) throws IOException {
    Channels.newOutputStream(channel)
        .write(
            ByteBuffer.allocate(Integer.BYTES + request.length)
                .putInt(request.length)
                .put(request)
                .array());
    var in = new DataInputStream(Channels.newInputStream(channel));
    var body = new byte[in.readInt() - 1];
    boolean failed = in.readBoolean();
    in.readFully(body);
    if (failed) {
      throw new IOException("the broker said " + new String(body, UTF_8));
    }
    return body;
  }
}
