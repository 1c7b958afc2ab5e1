package io.mirroredqueue.e2e.run;

import java.nio.file.Path;

/** The repository's own files. */
public final class Checkout {
  private Checkout() {}

  /** Maven runs the scenarios in e2e/. */
  public static Path file(String path) {
    return Path.of("..", path).toAbsolutePath().normalize();
  }
}
