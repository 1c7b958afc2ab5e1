package io.mirroredqueue.broker.snapshot;

import java.util.List;

/**
 * What decides whether a cluster can change its series.
 *
 * @param disabledFlags the stable feature flags that are off, Khepri aside
 */
public record Features(List<String> disabledFlags, boolean khepri, List<Policy> operatorPolicies) {}
