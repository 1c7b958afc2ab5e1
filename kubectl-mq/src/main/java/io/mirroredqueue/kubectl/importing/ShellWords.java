package io.mirroredqueue.kubectl.importing;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Splits a script into commands and words as a shell would, and runs nothing. */
final class ShellWords {
  /** {@code expands}: it holds a variable or a substitution, whose value only a shell knows. */
  record Word(String text, boolean expands) {}

  record Line(int number, List<Word> words) {}

  /** The continuation marks of sh, cmd and PowerShell. */
  private static final Pattern CONTINUED = Pattern.compile("(\\\\|(?<=\\s)[\\^`])\\s*$");

  private final Consumer<Line> commands;
  private final List<Word> words = new ArrayList<>();
  private final StringBuilder word = new StringBuilder();
  private boolean inWord;
  private boolean expands;
  private char quote;
  private int start;

  private ShellWords(Consumer<Line> commands) {
    this.commands = commands;
  }

  static void split(BufferedReader script, Source source, Consumer<Line> commands)
      throws IOException {
    var shell = new ShellWords(commands);
    int number = 0;
    for (String line; (line = script.readLine()) != null; ) {
      shell.line(++number, line);
    }
    if (shell.quote != 0) {
      throw source.broken(shell.start, "a quote (" + shell.quote + ") is never closed");
    }
    shell.endCommand();
  }

  private void line(int number, String line) {
    if (words.isEmpty() && !inWord) {
      start = number;
    }
    var continued = CONTINUED.matcher(line);
    int end = continued.find() ? continued.start() : line.length();
    int at = 0;
    while (at < end) {
      if (!inWord && line.charAt(at) == '#') {
        endCommand();
        return;
      }
      at += take(line.charAt(at), at + 1 < end ? line.charAt(at + 1) : ' ');
    }
    if (quote == '\'' || (quote == '"' && end == line.length())) {
      word.append(line, end, line.length()).append('\n');
    } else if (end == line.length()) {
      endCommand();
    }
  }

  /** Returns how many of the two characters it used. */
  private int take(char c, char next) {
    // Windows doubles a quote where sh escapes it.
    boolean escapes =
        quote == '"'
            ? (c == '\\' && "\"\\$`".indexOf(next) >= 0) || (c == '"' && next == '"')
            : quote == 0 && c == '\\';
    if (escapes) {
      append(next);
      return 2;
    }
    if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
      inWord = true;
    } else if (quote == 0 && (Character.isWhitespace(c) || Character.isSpaceChar(c))) {
      endWord();
    } else if (quote == 0 && ";&|".indexOf(c) >= 0) {
      endCommand();
    } else {
      expands |=
          quote != '\''
              && (c == '`'
                  || (c == '$' && (Character.isLetterOrDigit(next) || "_{(@".indexOf(next) >= 0)));
      append(c);
    }
    return 1;
  }

  private void append(char c) {
    word.append(c);
    inWord = true;
  }

  private void endWord() {
    if (inWord) {
      words.add(new Word(word.toString(), expands));
    }
    word.setLength(0);
    inWord = false;
    expands = false;
  }

  private void endCommand() {
    endWord();
    if (!words.isEmpty()) {
      commands.accept(new Line(start, List.copyOf(words)));
    }
    words.clear();
  }
}
