package io.mirroredqueue.broker.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * Our note on a policy that we manage. It is stored in the broker as a global parameter, so that it
 * travels with the data.
 *
 * @param owner the uid of the HaPolicy
 * @param cluster the uid of the MirroredQueueCluster under which that HaPolicy lived
 * @param paced the operator syncs this policy's queues; the broker is told "manual"
 * @param retain the policy stays when its owner goes
 * @param applied the last version that the broker accepted
 */
public record Ownership(
    PolicyId policy,
    String owner,
    String cluster,
    boolean paced,
    boolean retain,
    @Nullable Policy applied) {}
