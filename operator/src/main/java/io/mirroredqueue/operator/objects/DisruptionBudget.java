package io.mirroredqueue.operator.objects;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;

/** Constant, because a budget that closes hides evictions from us and outlives a dead operator. */
public final class DisruptionBudget {
  private DisruptionBudget() {}

  public static PodDisruptionBudget of(Names names) {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(names.child(names.name()))
        .withNewSpec()
        .withMaxUnavailable(new IntOrString(1))
        .withUnhealthyPodEvictionPolicy("AlwaysAllow")
        .withNewSelector()
        .withMatchLabels(names.selector())
        .endSelector()
        .endSpec()
        .build();
  }
}
