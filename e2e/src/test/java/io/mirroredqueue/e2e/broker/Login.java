package io.mirroredqueue.e2e.broker;

/** A broker user's name and password. */
public record Login(String username, String password) {
  @Override
  public String toString() {
    return username;
  }
}
