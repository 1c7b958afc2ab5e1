package io.mirroredqueue.broker.management;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RefusalsTest {
  @Test
  void badPatternSaysWhatAndWhere() {
    assertThat(plain("pattern should be regular expression but is invalid: {\"missing )\",1}"))
        .isEqualTo("pattern is not a valid regular expression: missing ) at offset 1");
  }

  @Test
  void unknownKeysAreListed() {
    assertThat(
            plain(
                "[{&lt;&lt;\"ha-foo\"&gt;&gt;,1},\n {<<\"ttl\">>,<<\"x\">>}] are not recognised policy settings"))
        .isEqualTo(
            "definition has settings that are not recognised: ha-foo, ttl (misspelt, or their plugin is not enabled)");
  }

  @Test
  void erlangBinariesBecomeStrings() {
    assertThat(plain("&lt;&lt;\"ALL\"&gt;&gt; is not a valid ha-mode value"))
        .isEqualTo("\"ALL\" is not a valid ha-mode value");
  }

  @Test
  void plainTextLosesOnlyItsHeading() {
    assertThat(plain("ha-mode=\"all\" does not take parameters"))
        .isEqualTo("ha-mode=\"all\" does not take parameters");
  }

  @Test
  void aUriIsNeverQuoted() {
    assertThat(
            Refusals.inPlainWords(
                "Validation failed\n\n\"amqp://u:pa ss@h\" not a valid URI\n (//shovel/old)"))
        .contains("//shovel/old")
        .doesNotContain("pa ss");
  }

  private static String plain(String text) {
    return Refusals.inPlainWords("Validation failed\n\n" + text + "\n");
  }
}
