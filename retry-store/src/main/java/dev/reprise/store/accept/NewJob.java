package dev.reprise.store.accept;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.store.queue.Lane;
import dev.reprise.wire.internal.JobRequest;
import org.jspecify.annotations.Nullable;

/**
 * A request that is ready to be stored.
 *
 * @param policy null only for a record that could not be understood
 * @param death why the job is dead on arrival, if it is
 * @param parent the serial of the job whose success starts this one
 */
public record NewJob(
    Lane lane,
    String id,
    JobRequest request,
    @Nullable StoredPolicy policy,
    @Nullable Death death,
    @Nullable Long parent) {

  /** A death that the policy has no say in. */
  public record Death(DeathReason reason, @Nullable Failure error) {}

  /** Whether this is a record that was not understood, kept with its {@code reprise-} headers. */
  boolean isUnread() {
    return policy == null;
  }

  public NewJob dead(DeathReason reason, @Nullable Failure error) {
    return new NewJob(lane, id, request, policy, new Death(reason, error), parent);
  }

  public NewJob following(long serial) {
    return new NewJob(lane, id, request, policy, death, serial);
  }

  NewJob withId(String other) {
    return new NewJob(lane, other, request, policy, death, parent);
  }
}
