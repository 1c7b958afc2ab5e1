package io.mirroredqueue.agent;

import io.mirroredqueue.broker.protocol.NodeConfig;
import java.util.regex.Pattern;

/** Picks from the broker's output the lines that say why it did not boot. */
final class BootErrors {
  private static final Pattern ERROR = Pattern.compile("\\[error] <[\\d.]+> +([^=\\s].*)");
  private static final int LIMIT = 400;

  private final StringBuilder errors = new StringBuilder();
  private volatile boolean booted;
  private boolean explained;

  boolean booted() {
    return booted;
  }

  void note(String line) {
    // Printed whatever the log level is.
    if (line.contains("completed with ") || line.contains("Server startup complete")) {
      booted = true;
    }
    // What follows is the supervisors' account of the same failure.
    explained |= line.contains("supervisor: {") || line.contains("crasher:");
    if (!booted && !explained && errors.length() < LIMIT) {
      var error = ERROR.matcher(line.replaceAll("\u001b\\[[\\d;]*m", ""));
      if (error.find()) {
        errors.append(' ').append(error.group(1).strip());
      }
    }
  }

  /** Errors that a running broker logged long ago would only mislead. */
  String summary() {
    return booted
        ? ""
        : " " + NodeConfig.BOOT_FAILURE + errors.substring(0, Math.min(LIMIT, errors.length()));
  }
}
