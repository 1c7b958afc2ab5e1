package io.mirroredqueue.broker.snapshot;

import io.mirroredqueue.broker.Wording;

public record PolicyId(String vhost, String name) {
  @Override
  public String toString() {
    return Wording.printable("policy " + name + " in vhost " + vhost);
  }
}
