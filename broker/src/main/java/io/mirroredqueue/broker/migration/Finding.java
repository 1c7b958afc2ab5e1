package io.mirroredqueue.broker.migration;

import io.mirroredqueue.broker.Wording;
import org.jspecify.annotations.Nullable;

/** Something that blocks a queue's migration, and then has a {@code fix}, or that it changes. */
public record Finding(Kind kind, String message, @Nullable String fix) {
  /** Spelled as in status. */
  public enum Kind {
    Exclusive,
    Transient,
    AutoDelete,
    Internal,
    Down,
    Priorities,
    GlobalQos,
    ExclusiveConsumer,
    Expires,
    Series,
    Redeclaration,
    Policy,
    OperatorPolicy,
    Overflow,
    Full,
    Disk,
    Arguments,
    MessageTtl,
    DeadLetters
  }

  static Finding blocker(Kind kind, String message, String fix) {
    return new Finding(kind, Wording.printable(message), Wording.printable(fix));
  }

  static Finding change(Kind kind, String message) {
    return new Finding(kind, Wording.printable(message), null);
  }

  public boolean blocks() {
    return fix != null;
  }

  public String describe() {
    return fix == null ? message : message + ". " + fix;
  }
}
