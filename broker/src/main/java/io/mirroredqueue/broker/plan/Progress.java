package io.mirroredqueue.broker.plan;

/** Why a cluster is or is not ready, for its status. */
public record Progress(Reason reason, String message) {
  /** Spelled as in conditions. */
  public enum Reason {
    Ready(false),
    Stopped(false),
    Paused(false),
    Forming(false),
    WaitingForNodes(false),
    Restoring(false),
    Restarting(false),
    Scaling(false),
    Migrating(false),
    Upgrading(false),
    Partitioned(false),
    QueuesDown(false),
    Retrying(false),
    Configuring(false),
    WaitingForInput(false),
    InvalidInput(true),
    InvalidSpec(true),
    ForeignObject(true),
    CredentialsLost(true),
    BootFailed(true),
    VolumeLost(true),
    ScaleDownBlocked(true),
    UpgradeRefused(true),
    NodeUnreachable(true);

    private final boolean stalled;

    Reason(boolean stalled) {
      this.stalled = stalled;
    }

    /** A person must act. */
    public boolean stalled() {
      return stalled;
    }

    public boolean ready() {
      return this == Ready || this == Stopped;
    }
  }
}
