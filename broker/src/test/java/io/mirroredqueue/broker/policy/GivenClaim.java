package io.mirroredqueue.broker.policy;

import static io.mirroredqueue.broker.GivenQueue.exactly;

import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.snapshot.Mirroring;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Builds a claim for a test: "ha" in the default vhost, exactly 2, unless told otherwise. */
final class GivenClaim {
  private final String owner;
  private String name = "ha";
  private List<String> vhosts = List.of("/");
  private Mirroring mirroring = exactly(2);
  private boolean adopt;
  private boolean gone;
  private Claim.Problem problem;

  GivenClaim(String owner) {
    this.owner = owner;
  }

  GivenClaim named(String policy) {
    name = policy;
    return this;
  }

  GivenClaim vhosts(String... names) {
    vhosts = List.of(names);
    return this;
  }

  GivenClaim under(Mirroring placement) {
    mirroring = placement;
    return this;
  }

  GivenClaim adopting() {
    adopt = true;
    return this;
  }

  GivenClaim gone() {
    gone = true;
    return this;
  }

  GivenClaim rejected() {
    problem = new Claim.Problem(Claim.Problem.Kind.Rejected, "bad pattern");
    return this;
  }

  Claim build() {
    return new Claim(
        owner,
        owner,
        Instant.EPOCH,
        name,
        vhosts,
        ".*",
        "queues",
        0,
        mirroring,
        null,
        Map.of(),
        false,
        false,
        adopt,
        gone,
        problem);
  }

  Policy policy() {
    return build().policy("/", mirroring);
  }

  Ownership note() {
    return new Ownership(policy().id(), owner, "cluster", false, false, policy());
  }

  Given inForceOn(Given cluster) {
    return cluster.policy(policy()).note(note());
  }
}
