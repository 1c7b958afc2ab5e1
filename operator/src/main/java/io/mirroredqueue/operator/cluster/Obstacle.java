package io.mirroredqueue.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.mirroredqueue.broker.plan.Progress;
import io.mirroredqueue.broker.plan.Step;
import io.mirroredqueue.crds.Api;

/** Something on the Kubernetes side that keeps the spec from being applied. */
public final class Obstacle extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient Step step;

  Obstacle(Step step) {
    super(step.progress().message(), null, false, false);
    this.step = step;
  }

  public Obstacle(Progress.Reason reason, String message) {
    this(Step.waiting(reason, message));
  }

  static Obstacle foreign(HasMetadata object) {
    return new Obstacle(
        Progress.Reason.ForeignObject,
        object.getKind()
            + " "
            + object.getMetadata().getName()
            + " exists and is not this cluster's, so it is left alone. Remove it or use another name; if you restored it for this cluster, give it the label "
            + Api.CLUSTER_LABEL);
  }

  Step step() {
    return step;
  }
}
