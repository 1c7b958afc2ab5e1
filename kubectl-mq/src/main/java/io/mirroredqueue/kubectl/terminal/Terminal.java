package io.mirroredqueue.kubectl.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.Wording;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import org.yaml.snakeyaml.DumperOptions;

/**
 * All input and output. Any client can name a queue, so control codes are escaped on the way out.
 */
public final class Terminal {
  private final InputStream in;
  private final PrintWriter out;
  private final PrintWriter err;

  public Terminal(InputStream in, OutputStream out, OutputStream err) {
    this.in = in;
    this.out = new PrintWriter(out, false, UTF_8);
    this.err = new PrintWriter(err, true, UTF_8);
  }

  public InputStream input() {
    return in;
  }

  /** Standard output, unescaped: only for text of our own, such as help. */
  public PrintWriter trusted() {
    return out;
  }

  public void line(String text) {
    out.println(Wording.printable(text));
  }

  /** Progress, warnings and errors, which must stay out of piped output. */
  public void note(String text) {
    out.flush();
    err.println(Wording.printable(text));
  }

  /** Returns the answer, which is empty if there is nobody to give one. */
  public String ask(String question) throws IOException {
    err.print(Wording.printable(question));
    err.flush();
    var answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
    if (answer == null) {
      err.println();
    }
    return requireNonNullElse(answer, "").strip();
  }

  public void json(Object value) {
    var layout =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withArrayEmptySeparator("")
                    .withObjectEmptySeparator(""))
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    write(Json.MAPPER.writer(layout).with(JsonWriteFeature.ESCAPE_NON_ASCII), value);
  }

  public void yaml(List<?> documents) {
    var options = new DumperOptions();
    options.setAllowUnicode(false);
    options.setSplitLines(false);
    var writer = new YAMLMapper(YAMLFactory.builder().dumperOptions(options).build()).writer();
    documents.forEach(document -> write(writer, document));
  }

  /** A full disk must not pass for a good export. */
  public int finish(int exitCode) {
    return out.checkError() && exitCode == Exit.OK ? Exit.FAILED : exitCode;
  }

  /** Both writers escape all that is not ASCII, so that programs read the true names back. */
  private void write(ObjectWriter writer, Object value) {
    try {
      writer.writeValueAsString(value).lines().forEach(this::line);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
