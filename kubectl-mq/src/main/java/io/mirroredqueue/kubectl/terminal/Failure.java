package io.mirroredqueue.kubectl.terminal;

import static java.util.Objects.requireNonNullElse;

import java.net.ConnectException;

/** Ends a command. The message is the one line that the user sees. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Failure(String message) {
    super(message);
  }

  /** Libraries wrap the reason in layers that say only that something failed. */
  public static String describe(Throwable failure) {
    if (failure instanceof ConnectException && failure.getMessage() == null) {
      return "no connection could be made";
    }
    var cause = failure.getCause();
    if (cause != null
        && (cause.getMessage() != null
            || cause.getCause() != null
            || failure.getMessage() == null)) {
      return describe(cause);
    }
    return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
