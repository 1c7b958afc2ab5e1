package io.mirroredqueue.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.membership.Ledger;
import io.mirroredqueue.broker.snapshot.QueueId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataVolumeTest {
  @TempDir Path root;

  @Test
  void aFreshFilesystemIsBlank() throws IOException {
    Files.createDirectory(root.resolve("lost+found"));

    assertThat(volume().objection()).isEmpty();
    assertThat(volume().identity().state()).isEqualTo(DataVolume.State.BLANK);
  }

  @Test
  void dataThatWeDidNotWriteIsRefused() throws IOException {
    Files.createDirectory(root.resolve("rabbit@elsewhere"));

    assertThat(volume().objection()).get().asString().contains("did not write");
  }

  @Test
  void anotherClustersOrNodesVolumeIsRefused() throws IOException {
    member();

    assertThat(new DataVolume(root, "orders-0", "another-id", "3.13.7").objection())
        .get()
        .asString()
        .contains("the-id");
    assertThat(new DataVolume(root, "orders-1", "the-id", "3.13.7").objection())
        .get()
        .asString()
        .contains("orders-0");
  }

  @Test
  void aVolumeOfTheFirstReleaseOpensOnBothSeriesButNeverGoesBack() throws IOException {
    member();
    Files.writeString(
        root.resolve("mirroredqueue.json"),
        "{\"format\":1,\"clusterId\":\"the-id\",\"node\":\"orders-0\",\"state\":\"MEMBER\",\"database\":\"7\"}");
    var upgraded = new DataVolume(root, "orders-0", "the-id", "4.2.5");

    assertThat(volume().objection()).isEmpty();
    assertThat(upgraded.objection()).isEmpty();
    assertThat(upgraded.identity().database()).isEqualTo("7");

    upgraded.mark(DataVolume.State.MEMBER, "7");
    Files.move(
        upgraded.nodeDir().resolve("schema.DAT"), upgraded.nodeDir().resolve("coordination"));

    assertThat(upgraded.identity().state())
        .as("once Khepri has replaced Mnesia")
        .isEqualTo(DataVolume.State.MEMBER);
    assertThat(volume().objection()).get().asString().contains("newer RabbitMQ");
  }

  @Test
  void aMemberWhoseDatabaseIsGoneIsBlank() throws IOException {
    member();

    Files.delete(volume().nodeDir().resolve("schema.DAT"));

    assertThat(volume().identity().state()).isEqualTo(DataVolume.State.BLANK);
  }

  @Test
  void erasingLeavesWhatIsNotTheNodes() throws IOException {
    member();
    var backup = Files.writeString(root.resolve("backup.json"), "{}");

    volume().erase();

    assertThat(volume().nodeDir()).doesNotExist();
    assertThat(backup).exists();
  }

  /** These are the files of format 1. Every later release must open them. */
  @Test
  void formatOneOpens() throws IOException {
    member();
    Files.writeString(
        root.resolve("mirroredqueue.json"),
        """
        {"format":1,"clusterId":"the-id","node":"orders-0","state":"RETIRED","database":"42"}""");
    Files.writeString(
        root.resolve("mirroredqueue-ledger.json"),
        """
        {"members":["orders-0","orders-1"],"queues":[{"queue":{"vhost":"/","name":"q"},"fullCopies":["orders-1","orders-0"]}]}""");

    assertThat(volume().objection()).isEmpty();
    assertThat(volume().identity())
        .isEqualTo(
            new DataVolume.Identity(1, "the-id", "orders-0", DataVolume.State.RETIRED, "42"));
    assertThat(volume().ledger().heirs(Map.of("orders-0", volume().copies())))
        .containsExactly(new Ledger.Heir(new QueueId("/", "q"), "orders-0"));
  }

  @Test
  void onlyAWholeMarkCountsAsACopy() throws IOException {
    member();
    volume().save(Ledger.empty(List.of("orders-0")));
    var queues = volume().nodeDir().resolve("msg_stores/vhosts/V/queues");
    Files.createDirectories(queues.resolve("UNMARKED"));
    Files.createDirectories(volume().nodeDir().resolve("msg_stores/vhosts/NO_QUEUES"));
    var marks = Map.of("FULL", "{\"vhost\":\"/\",\"name\":\"q\"}", "TORN", "");
    for (var mark : marks.entrySet()) {
      Files.writeString(
          Files.createDirectory(queues.resolve(mark.getKey())).resolve(".mirroredqueue-copy"),
          mark.getValue());
    }

    assertThat(volume().copies()).containsExactly(new QueueId("/", "q"));
  }

  private void member() throws IOException {
    Files.writeString(Files.createDirectory(volume().nodeDir()).resolve("schema.DAT"), "");
    volume().mark(DataVolume.State.MEMBER, "42");
  }

  private DataVolume volume() {
    return new DataVolume(root, "orders-0", "the-id", "3.13.7");
  }
}
