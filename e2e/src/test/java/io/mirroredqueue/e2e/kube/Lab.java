package io.mirroredqueue.e2e.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mirroredqueue.e2e.run.Background;
import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Steps;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The power and network cables of the lab's hosts, and its state folder. */
public final class Lab {
  private static final String SCRIPT = Objects.requireNonNullElse(System.getenv("KUBELAB"), "");
  private static final Set<String> OFFLINE = ConcurrentHashMap.newKeySet();

  private Lab() {}

  public static boolean present() {
    return !SCRIPT.isEmpty();
  }

  /** Skips the scenario on any other Kubernetes. */
  public static void required(String why) {
    assumeTrue(present(), "needs the lab " + why);
  }

  public static boolean isOffline(String host) {
    return OFFLINE.contains(host);
  }

  public static void partition(String host) {
    OFFLINE.add(host);
    kubelab("cut", host);
    Steps.log("cut off " + host);
  }

  /** The two hosts' pods lose each other, and still reach everything else. */
  public static void sever(String one, String other) {
    OFFLINE.addAll(List.of(one, other));
    kubelab("sever", one, other);
    Steps.log("severed " + one + " from " + other);
  }

  /** Cuts every link before any power, so that no broker sees another one go. */
  public static void powerOff(List<String> hosts) {
    OFFLINE.addAll(hosts);
    hosts.stream()
        .map(host -> Background.once(() -> kubelab("cut", host)))
        .toList()
        .forEach(CompletableFuture::join);
    hosts.forEach(host -> kubelab("kill", host));
    Steps.log("cut the power of " + hosts);
  }

  /** Gives hosts their network back, and their power if they lost it. */
  public static void restore(List<String> hosts) {
    hosts.forEach(host -> kubelab("heal", host));
    hosts.forEach(host -> kubelab("start", host));
    hosts.forEach(OFFLINE::remove);
    Steps.log("restored " + hosts);
  }

  public static void restoreAll() {
    if (!OFFLINE.isEmpty()) {
      restore(List.copyOf(OFFLINE));
    }
  }

  public static void wipe(String volume) {
    Path folder = folder(volume);
    assertThat(folder).isNotEmptyDirectory();
    Command.run(List.of("find", folder.toString(), "-mindepth", "1", "-delete"), "").succeeded();
    Steps.log("wiped volume " + volume);
  }

  public static Path folder(String volume) {
    assertThat(volume).as("the volume's name").startsWith("pvc-");
    return state().resolve("volumes").resolve(volume);
  }

  static Path state() {
    return Path.of(
        Objects.requireNonNull(System.getenv("KUBELAB_STATE"), "KUBELAB_STATE is not set"));
  }

  private static void kubelab(String verb, String... hosts) {
    Stream<String> numbers = Stream.of(hosts).map(host -> host.replace("node-", ""));
    Command.run(Stream.concat(Stream.of(SCRIPT, verb), numbers).toList(), "").succeeded();
  }
}
