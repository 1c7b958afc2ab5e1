package io.mirroredqueue.broker.policy;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.exactly;
import static io.mirroredqueue.broker.GivenQueue.onNodes;
import static io.mirroredqueue.broker.GivenQueue.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.AnyCluster;
import io.mirroredqueue.broker.Given;
import io.mirroredqueue.broker.Json;
import io.mirroredqueue.broker.policy.PolicyPlan.Standing;
import io.mirroredqueue.broker.policy.PolicyPlan.Write;
import io.mirroredqueue.broker.snapshot.Ownership;
import io.mirroredqueue.broker.snapshot.Policy;
import io.mirroredqueue.broker.snapshot.PolicyId;
import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PolicyPlannerTest {
  private static final PolicyId HA = new PolicyId("/", "ha");

  private final GivenClaim claim = new GivenClaim("a");

  @Test
  void newPolicyIsNotedAsOursBeforeItIsPut() {
    assertThat(writes(cluster(3), claim))
        .containsExactly(
            new Write.Own(new Ownership(HA, "a", "cluster", false, false, null)),
            new Write.Put(claim.policy(), false),
            new Write.Own(claim.note()));
  }

  @Test
  void settledPolicyCausesNoWrite() {
    assertThat(plan(claim.inForceOn(cluster(3)), claim))
        .isEqualTo(new PolicyPlan(List.of(), Map.of("a", new Standing.InForce())));
  }

  @Test
  void policyReadBackFromJsonIsStillSettled() {
    var snapshot =
        Json.read(
            Json.write(claim.under(onNodes(0, 1)).inForceOn(cluster(3)).snapshot()),
            Snapshot.class);

    assertThat(PolicyPlanner.plan(snapshot, "cluster", List.of(claim.build())).changes()).isEmpty();
  }

  @Test
  void starCoversEveryVhostAndAMissingVhostWaits() {
    assertThat(puts(cluster(3).vhosts("/", "é/ %"), claim.vhosts("*")))
        .extracting(Policy::vhost)
        .containsExactly("/", "é/ %");
    assertThat(writes(cluster(3), claim.vhosts("later"))).isEmpty();
  }

  @Test
  void policyDeletedOrChangedByHandIsPutBackAsDrift() {
    var changed = new GivenClaim("a").under(exactly(3)).policy();

    assertThat(writes(cluster(3).note(claim.note()), claim))
        .containsExactly(new Write.Put(claim.policy(), true));
    assertThat(writes(cluster(3).note(claim.note()).policy(changed), claim))
        .containsExactly(new Write.Put(claim.policy(), true));
  }

  @Test
  void editIsNotDrift() {
    assertThat(writes(claim.inForceOn(cluster(3)), claim.under(exactly(3))))
        .containsExactly(new Write.Put(claim.policy(), false), new Write.Own(claim.note()));
  }

  @Test
  void handMadePolicyIsLeftAloneUnlessAdopted() {
    var given = cluster(3).policy(claim.policy());

    assertThat(writes(given)).isEmpty();
    assertThat(writes(given, claim)).isEmpty();
    assertThat(problem(plan(given, claim), "a")).isEqualTo(Claim.Problem.Kind.ForeignPolicy);
    assertThat(writes(given, claim.adopting())).containsExactly(new Write.Own(claim.note()));
  }

  @Test
  void contestedNameStaysWithItsRecordedOwner() {
    var owner = new GivenClaim("b");
    var plan = plan(owner.inForceOn(cluster(3)), claim, owner);

    assertThat(plan.changes()).isEmpty();
    assertThat(problem(plan, "a")).isEqualTo(Claim.Problem.Kind.NameConflict);
  }

  @Test
  void deletedResourceHandsItsPolicyOverUntouched() {
    var given = claim.inForceOn(cluster(3));
    var successor = new GivenClaim("b");

    assertThat(writes(given, claim.gone())).isEmpty();
    assertThat(writes(given, claim, successor)).containsExactly(new Write.Own(successor.note()));
  }

  @Test
  void unclaimedPolicyIsCleared() {
    assertThat(writes(claim.inForceOn(cluster(3))))
        .containsExactly(new Write.Delete(HA), new Write.Disown(HA));
  }

  @Test
  void retainedPolicyAndOneFromAnEarlierClusterStay() {
    assertThat(
            writes(
                cluster(3)
                    .policy(claim.policy())
                    .note(new Ownership(HA, "a", "cluster", false, true, claim.policy()))))
        .isEmpty();
    assertThat(
            writes(
                cluster(3)
                    .policy(claim.policy())
                    .note(new Ownership(HA, "a", "earlier", false, false, claim.policy()))))
        .isEmpty();
  }

  @Test
  void renameDeletesTheOldPolicyOnlyOnceTheNewOneIsInForce() {
    var given = claim.inForceOn(cluster(3));
    claim.named("renamed");

    assertThat(writes(given, claim))
        .contains(new Write.Put(claim.policy(), false))
        .doesNotContain(new Write.Delete(HA));
    assertThat(writes(claim.inForceOn(given), claim))
        .containsExactly(new Write.Delete(HA), new Write.Disown(HA));
  }

  @Test
  void rejectedEditKeepsTheLastGoodPolicy() {
    var good = claim.policy();
    var given = cluster(3).note(claim.note());

    assertThat(puts(given, claim.under(exactly(3)).rejected())).containsExactly(good);
    assertThat(puts(given, claim.named("renamed"))).containsExactly(good);
    assertThat(problem(plan(given, claim), "a")).isEqualTo(Claim.Problem.Kind.Rejected);
  }

  @Test
  void movedNodeListKeepsTheOldHoldersUntilTheNewOnesAreFull() {
    var before = claim.under(onNodes(0, 1)).inForceOn(cluster(4, queue("q", 0).synced(1)));
    var wide = new GivenClaim("a").under(onNodes(0, 1, 2, 3));
    claim.under(onNodes(2, 3));

    assertThat(puts(before, claim)).containsExactly(wide.policy());
    assertThat(puts(wide.inForceOn(cluster(4, queue("q", 0).synced(1, 2).unsynced(3))), claim))
        .isEmpty();
    assertThat(puts(wide.inForceOn(cluster(4, queue("q", 0).synced(1, 2, 3))), claim))
        .containsExactly(claim.policy());
  }

  @Test
  void lowerCountWaitsWhileItWouldDropTheOnlySyncedMirror() {
    var given = claim.under(exactly(3)).inForceOn(cluster(3, queue("q", 0).unsynced(1).synced(2)));
    claim.under(exactly(2));

    assertThat(puts(given, claim)).isEmpty();
    assertThat(writes(given, claim))
        .singleElement()
        .matches(write -> write instanceof Write.Own own && own.note().paced());
  }

  @Property(seed = "1")
  void pushedNodeListKeepsUpToTwoFullCopiesOfEveryQueue(
      @ForAll(supplier = AnyCluster.class) Snapshot snapshot) {
    var old =
        new Snapshot(
            snapshot.observer(),
            snapshot.members(),
            snapshot.nodes(),
            snapshot.vhosts(),
            List.of(),
            List.of(),
            snapshot.queues(),
            null,
            null);
    var plan =
        PolicyPlanner.plan(
            old, "cluster", List.of(new GivenClaim("a").under(onNodes(0, 1)).build()));
    var pushed =
        ((Write.Put) plan.changes().get(0).writes().get(1))
            .policy()
            .definition()
            .get("ha-params")
            .toString();

    assertThat(snapshot.queues())
        .allSatisfy(
            queue ->
                assertThat(queue.fullCopies().stream().filter(pushed::contains))
                    .hasSizeGreaterThanOrEqualTo(Math.min(2, queue.fullCopies().size())));
  }

  private static PolicyPlan plan(Given given, GivenClaim... claims) {
    return PolicyPlanner.plan(
        given.snapshot(), "cluster", Stream.of(claims).map(GivenClaim::build).toList());
  }

  private static List<Write> writes(Given given, GivenClaim... claims) {
    return plan(given, claims).changes().stream()
        .flatMap(change -> change.writes().stream())
        .toList();
  }

  private static List<Policy> puts(Given given, GivenClaim claim) {
    return writes(given, claim).stream()
        .filter(Write.Put.class::isInstance)
        .map(write -> ((Write.Put) write).policy())
        .toList();
  }

  private static Claim.Problem.Kind problem(PolicyPlan plan, String owner) {
    return ((Standing.Stalled) plan.standing().get(owner)).problem().kind();
  }
}
