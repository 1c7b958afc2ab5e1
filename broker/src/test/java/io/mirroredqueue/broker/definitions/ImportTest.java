package io.mirroredqueue.broker.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.snapshot.PolicyId;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ImportTest {
  private static final String APP =
      "{'users':[{'name':'app','password_hash':'%s','hashing_algorithm':'sha256','tags':[]}]}";
  private static final String ROTATED =
      "[{'name':'app','password_hash':'rotated','hashing_algorithm':'sha512'}]";

  @Test
  void whatBelongsToTheOldClusterIsSkippedAndReported() throws Exception {
    var planned =
        plan(
            """
        {'users':[{'name':'guest'},{'name':'admin'},{'name':'app'}],
         'permissions':[{'user':'guest'},{'user':'gone'},{'user':'app'},{'user':'admin'}],
         'global_parameters':[{'name':'internal_cluster_id'},{'name':'mirroredqueue.io/definitions'},{'name':'mqtt_port_to_vhost_mapping'}]}""",
            Receipt.NONE,
            "[{'name':'admin'}]");

    assertThat(planned.receipt().skipped())
        .containsExactly(
            "user guest",
            "user admin",
            "permissions of guest",
            "permissions of gone",
            "the old internal_cluster_id");
    assertThat(planned.json().findValuesAsText("name"))
        .containsExactly("app", "mqtt_port_to_vhost_mapping");
    assertThat(planned.json().findValuesAsText("user")).containsExactly("app", "admin");
  }

  @Test
  void aRotatedPasswordStaysUntilTheFileGivesANewOne() throws Exception {
    var first = plan(APP.formatted("old"), Receipt.NONE, "[]");

    assertThat(first.json().findValuesAsText("password_hash")).containsExactly("old");
    assertThat(
            plan(APP.formatted("old"), first.receipt(), ROTATED)
                .json()
                .findValuesAsText("password_hash"))
        .containsExactly("rotated");
    assertThat(
            plan(APP.formatted("new"), first.receipt(), ROTATED)
                .json()
                .findValuesAsText("password_hash"))
        .containsExactly("new");
  }

  @Test
  void anHaPolicyKeepsItsName() throws Exception {
    var planned =
        plan(
            "{'policies':[{'vhost':'/','name':'claimed'},{'vhost':'/','name':'free'}]}",
            Receipt.NONE,
            "[]");

    assertThat(planned.policies()).containsExactly(new PolicyId("/", "free"));
  }

  @Test
  void aFileSavedOnWindowsIsTheSameFile() throws Exception {
    assertThat(read("\uFEFF{\r\n'vhosts': [{'name':'é'}]\r\n}\r\n\r\n").digest())
        .isEqualTo(read("{'vhosts':[{'name':'é'}]}").digest());
  }

  @Test
  void aBrokenFileIsNamedButNotQuoted() {
    assertThatThrownBy(() -> read("{'users':\n[hunter2]}"))
        .hasMessageContainingAll("export.json", "line 2")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> read("{'queues':[{'name':'q'}]}"))
        .hasMessageContaining("without a vhost");
    assertThatThrownBy(() -> read("")).hasMessageContaining("none of the lists");
  }

  private static Import plan(String file, Receipt last, String liveUsers) throws Exception {
    return Import.plan(
        read(file),
        last,
        Json.MAPPER.readTree(liveUsers.replace('\'', '"')),
        "admin",
        policy -> policy.name().equals("claimed"));
  }

  private static Definitions read(String file) throws Definitions.Unreadable {
    return Definitions.of(Map.of("export.json", file.replace('\'', '"').getBytes(UTF_8)));
  }
}
