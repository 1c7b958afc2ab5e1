package io.mirroredqueue.kubectl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.kubectl.terminal.Exit;
import io.mirroredqueue.kubectl.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;

/** One finished run of the plugin. */
record Run(int exit, String out, String err) {
  static Run of(byte[] input, String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int exit = Main.run(new Terminal(new ByteArrayInputStream(input), out, err), args);
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }

  JsonNode json() {
    return Json.read(out, JsonNode.class);
  }

  void assertFailed(String message) {
    assertThat(exit).as(err).isEqualTo(Exit.FAILED);
    assertThat(err.lines().filter(line -> line.startsWith("error: ")))
        .singleElement()
        .asString()
        .contains(message);
  }
}
