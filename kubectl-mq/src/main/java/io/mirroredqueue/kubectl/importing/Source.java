package io.mirroredqueue.kubectl.importing;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.mirroredqueue.kubectl.terminal.Failure;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The file being imported: reads it, and says things about its lines. */
public record Source(String file, Consumer<String> notes) {
  private static final long LARGEST = 256L << 20;
  private static final int PEEK = 1 << 16;
  private static final Pattern JSON = Pattern.compile("\\A\\s*(\\{|\\[\\s*[{\\]]|//|/\\*)");
  private static final Pattern YAML =
      Pattern.compile("(?m)^(---\\s*$|[ \\t-]*[\"']?(apiVersion|kind|policies)[\"']? *:)");

  public String name() {
    return file.equals("-") ? "standard input" : file;
  }

  public List<Found> policies(InputStream stdin) {
    try (var text = new BufferedReader(new UnicodeReader(new Bounded(open(stdin))))) {
      var head = head(text);
      if (JSON.matcher(head).find()) {
        return Documents.json(text, this);
      }
      return YAML.matcher(head).find() ? Documents.yaml(text, this) : SetPolicy.read(text, this);
    } catch (NoSuchFileException e) {
      throw new Failure("there is no file " + file);
    } catch (AccessDeniedException e) {
      throw new Failure("no permission to read " + file);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  void note(int line, String text) {
    notes.accept(name() + ":" + line + ": " + text);
  }

  Failure broken(int line, String cause) {
    return new Failure(name() + ":" + line + ": " + cause);
  }

  private InputStream open(InputStream stdin) throws IOException {
    if (file.equals("-")) {
      return stdin;
    }
    requireSmall(Files.size(Path.of(file)));
    return Files.newInputStream(Path.of(file));
  }

  private static String head(Reader text) throws IOException {
    var head = new StringBuilder();
    text.mark(PEEK + 1);
    for (int c; head.length() < PEEK && (c = text.read()) >= 0; ) {
      head.append((char) c);
    }
    text.reset();
    return head.toString();
  }

  private Failure unreadable(IOException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CharacterCodingException) {
        return new Failure(name() + " is not UTF-8 text: save it as UTF-8");
      }
      if (cause instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null) {
        return broken(yaml.getProblemMark().getLine() + 1, "not valid YAML: " + yaml.getProblem());
      }
    }
    return failure instanceof JsonProcessingException syntax && syntax.getLocation() != null
        ? broken(syntax.getLocation().getLineNr(), Documents.cause(syntax))
        : new Failure("cannot read " + name() + ": " + Failure.describe(failure));
  }

  private void requireSmall(long bytes) {
    if (bytes > LARGEST) {
      throw new Failure(
          name() + " is larger than 256 MiB: export the policies alone, from /api/policies");
    }
  }

  /** A pipe has no size to look at beforehand. */
  private final class Bounded extends FilterInputStream {
    private long total;

    Bounded(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      total += Math.max(0, count);
      requireSmall(total);
      return count;
    }
  }
}
