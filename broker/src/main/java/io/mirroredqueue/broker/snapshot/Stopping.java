package io.mirroredqueue.broker.snapshot;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** How far a node is on its way out. Peers read it over Erlang links, which outlive Services. */
public enum Stopping {
  NO,
  /** Told to stop, and waiting until it may. */
  HOLDING,
  /** Stopping now. */
  @JsonEnumDefaultValue
  LEAVING
}
