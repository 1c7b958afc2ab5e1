package io.mirroredqueue.kubectl.terminal;

import io.mirroredqueue.broker.Wording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Columns in kubectl's style. */
public final class Table {
  /** One very long name must not push every other row off the screen. */
  private static final int WIDEST = 60;

  private final List<List<String>> rows = new ArrayList<>();

  public Table(String... headings) {
    rows.add(List.of(headings));
  }

  /** A cell that is null or empty shows as a dash. */
  public void add(@Nullable Object... cells) {
    rows.add(
        Arrays.stream(cells)
            .map(cell -> Objects.toString(cell, ""))
            .map(text -> text.isEmpty() ? "-" : Wording.printable(text))
            .toList());
  }

  public List<String> lines() {
    var widths = new int[rows.get(0).size()];
    for (var row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(WIDEST, row.get(i).length())));
    }
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .mapToObj(
                        i -> row.get(i) + " ".repeat(Math.max(0, widths[i] - row.get(i).length())))
                    .collect(Collectors.joining("   "))
                    .stripTrailing())
        .toList();
  }
}
