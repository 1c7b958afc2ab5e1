package io.mirroredqueue.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.protocol.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerFilesTest {
  @TempDir Path home;

  @Test
  void theCookieIsTheOwnersAloneAtEveryStart() throws IOException {
    var cookie = Files.writeString(home.resolve(".erlang.cookie"), "stale");
    Files.setPosixFilePermissions(cookie, PosixFilePermissions.fromString("rw-rw----"));

    BrokerFiles.write(settings(Map.of()), null);

    assertThat(cookie).hasContent("cookie");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(cookie)))
        .isEqualTo("rw-------");
  }

  @Test
  void usersOverrideDefaultsButNotWhatTheOperatorOwns() {
    var lines =
        lines(
            Map.of(
                "net_ticktime",
                "60",
                "cluster_partition_handling",
                "ignore",
                "disk_free_limit.relative",
                "2.0"),
            null);

    assertThat(lines)
        .contains("net_ticktime = 60", "cluster_partition_handling = pause_minority")
        .noneMatch(line -> line.startsWith("disk_free_limit.absolute"));
  }

  @Test
  void theMemoryAlarmLeavesRoomForTheAgent() {
    assertThat(lines(Map.of(), null))
        .contains("total_memory_available_override_value = " + (928L << 20));
  }

  @Test
  void aHashDoesNotStartAComment() {
    assertThat(lines(Map.of("cluster_name", "shop #1"), null)).contains("cluster_name = 'shop #1'");
  }

  @Test
  void onlyAJoiningNodeLooksForPeers() {
    assertThat(lines(Map.of(), "orders-2"))
        .contains("cluster_formation.classic_config.nodes.1 = rabbit@orders-2");
    assertThat(lines(Map.of(), null)).noneMatch(line -> line.startsWith("cluster_formation"));
  }

  private List<String> lines(Map<String, String> config, String seed) {
    return BrokerFiles.configuration(settings(config), seed).lines().toList();
  }

  private Settings settings(Map<String, String> config) {
    return new Settings(
        "orders-0",
        "3.13.7",
        new NodeConfig("3.13", config, List.of(), 1L << 30, 600),
        home,
        home,
        "id",
        "cookie",
        "token",
        "password");
  }
}
