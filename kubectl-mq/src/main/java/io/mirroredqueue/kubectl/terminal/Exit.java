package io.mirroredqueue.kubectl.terminal;

/** The exit codes. */
public final class Exit {
  public static final int OK = 0;
  public static final int FAILED = 1;
  public static final int USAGE = 2;

  /** The command worked, and what it found is not well. */
  public static final int ATTENTION = 3;

  private Exit() {}
}
