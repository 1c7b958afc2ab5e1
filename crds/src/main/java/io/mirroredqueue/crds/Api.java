package io.mirroredqueue.crds;

/** The names that the operator, the plugin and users' manifests share. */
public final class Api {
  public static final String GROUP = "mirroredqueue.io";
  public static final String VERSION = "v1alpha1";

  /** On every object of a cluster; the only label that selectors use. */
  public static final String CLUSTER_LABEL = GROUP + "/cluster";

  /** On a cluster: consent to the incident whose id is the value. */
  public static final String APPROVE_ANNOTATION = GROUP + "/approve";

  /** On an HaPolicy: "true" lets it take over a hand-made policy of the same name. */
  public static final String ADOPT_ANNOTATION = GROUP + "/adopt";

  private Api() {}
}
