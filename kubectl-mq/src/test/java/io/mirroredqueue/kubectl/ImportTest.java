package io.mirroredqueue.kubectl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
  private static final List<String> SAMPLES =
      List.of("definitions.json", "policies.yaml", "set-policy.txt");

  @Test
  void allThreeFormsGiveTheSameManifests() throws IOException {
    for (var sample : SAMPLES) {
      var run = Run.of(sample(sample).getBytes(UTF_8), "import", "-", "--cluster", "orders");
      assertThat(run.out()).as("%s: %s", sample, run.err()).isEqualTo(sample("imported.yaml"));
      assertThat(run.err())
          .contains(
              "policy ttl in vhost /: skipped: it has no ha-mode",
              "policy cap in vhost /: skipped: it is an operator policy",
              "made safer",
              "is now orders-1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void filesSavedOnWindowsReadTheSame(String encoding) throws IOException {
    for (var sample : SAMPLES) {
      var saved =
          ((char) 0xfeff + sample(sample).replace("\n", "\r\n"))
              .getBytes(Charset.forName(encoding));
      assertThat(Run.of(saved, "import", "-", "--cluster", "orders").out())
          .as(sample)
          .isEqualTo(sample("imported.yaml"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ha '^a\\.$' '{\"ha-mode\":\"all\"}'",
        "kubectl -n x exec rmq-0 -- rabbitmqctl -n rabbit@a set_policy ha \"^a\\.$\" \"{\\\"ha-mode\\\":\\\"all\\\"}\" >/dev/null 2>&1 && echo done",
        "rabbitmqctl.bat set_policy ha ^\n \"^a\\.$\" \"{\"\"ha-mode\"\":\"\"all\"\"}\"",
        "[{\"name\": \"ha\", \"pattern\": \"^a\\\\.$\", \"definition\": \"{\\\"ha-mode\\\":\\\"all\\\"}\"}]",
        "policies:\n- {name: ha, x: &p '^a\\.$', pattern: *p, definition: {ha-mode: all}}"
      })
  void otherSpellingsOfOnePolicyMeanTheSame(String text) {
    assertThat(imported(text).json())
        .isEqualTo(imported("set_policy ha '^a\\.$' '{\"ha-mode\":\"all\"}'").json());
  }

  @Test
  void numbersWrittenAsTextBecomeNumbers() {
    var run =
        imported(
            "set_policy ha a '{\"ha-mode\":\"all\",\"expires\":\"9000000000\",\"max-length\":5.0,\"overflow\":null,\"dead-letter-exchange\":\"7\"}'");
    assertThat(run.json().at("/items/0/spec/definition").toString())
        .isEqualTo("{\"dead-letter-exchange\":\"7\",\"expires\":9000000000,\"max-length\":5}");
    assertThat(run.err()).contains("dropped overflow");
  }

  @Test
  void namesThatLookAlikeStayApartAndValid() {
    var script =
        Stream.of("ha", "HA", "h_a", "h-a", "-p v ha", "ha-v", "'***'", "x".repeat(255))
            .map(name -> "set_policy " + name + " '' '{\"ha-mode\":\"all\"}'")
            .collect(Collectors.joining("\n"));
    assertThat(
            imported(script)
                .json()
                .path("items")
                .valueStream()
                .map(item -> item.at("/metadata/name").asText()))
        .hasSize(8)
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[a-z][-a-z0-9]{0,200}[a-z0-9]"));
  }

  @Test
  void aLaterPolicyOfTheSameNameReplacesTheEarlierAndSaysSo() {
    var run =
        imported(
            "set_policy ha a '{\"ha-mode\":\"all\"}'\nset_policy ha b '{\"ha-mode\":\"all\"}'");
    assertThat(run.json().findValuesAsText("pattern")).containsExactly("b");
    assertThat(run.err())
        .contains(":2: policy ha in vhost /: replaces the one of the same name on line 1");
  }

  @Test
  void nodesWithoutUsableNumbersAreCountedOff() {
    var run =
        imported(
            "set_policy ha a '{\"ha-mode\":\"nodes\",\"ha-params\":[\"rabbit@west-1\",\"rabbit@east-1\"]}'");
    assertThat(run.json().at("/items/0/spec/nodes").toString())
        .isEqualTo("[\"orders-1\",\"orders-0\"]");
  }

  @Test
  void aBrokenFileGivesItsLineAndCause() {
    imported("{\n\"policies\": [\n{\"name\" 1}]}")
        .assertFailed("standard input:3: Unexpected character");
    imported("{\"policies\": [\n").assertFailed(":2: Unexpected end-of-input");
    imported("kind: Policy\nspec:\n\tname: a").assertFailed(":3: not valid YAML");
    imported("\nset_policy ha 'a {}").assertFailed(":2: a quote (') is never closed");
    imported("set_policy -p $VHOST ha a '{}'").assertFailed("$VHOST needs a shell");
    imported("set_policy ha a '{\"ha-mode\":\"exactly\",\"ha-params\":2.5}'")
        .assertFailed("ha-params is 2.5, but must be a whole number");
    imported("set_policy ha a '{\"ha-mode\":\"some\"}'")
        .assertFailed("must be one of all, exactly, nodes");
    imported("set_policy ha a '{\"ha-mode\":\"all\",\"ha-sync\":\"automatic\"}'")
        .assertFailed("ha-sync is not a setting");
    imported("set_policy --apply-to exchanges ha a '{\"ha-mode\":\"all\"}'")
        .assertFailed("no mirroring policy");
    Run.of(new byte[] {'{', (byte) 0xe9, '}'}, "import", "-", "--cluster", "orders")
        .assertFailed("not UTF-8");
  }

  @Test
  void aHugeFileIsRefusedUnread(@TempDir Path folder) throws IOException {
    var file = folder.resolve("huge.json").toString();
    try (var sparse = new RandomAccessFile(file, "rw")) {
      sparse.setLength((256L << 20) + 1);
    }
    Run.of(new byte[0], "import", file, "--cluster", "orders").assertFailed("larger than 256 MiB");
  }

  private static Run imported(String text) {
    return Run.of(text.getBytes(UTF_8), "import", "-", "--cluster", "orders", "-o", "json");
  }

  private static String sample(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources", name));
  }
}
