package dev.reprise.store.accept;

import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.store.queue.Lane;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** Gives requests their lanes and policies. */
@Component
public final class Admission {
  private final Sql sql;
  private final Lanes lanes;

  Admission(Database database, Lanes lanes) {
    sql = database.statementsOf(Admission.class);
    this.lanes = lanes;
  }

  /** Starts on a batch, which sees named policies as they are now. */
  public Round begin() {
    return new Round();
  }

  /** Admits the requests of one batch. Not for several threads. */
  public final class Round {
    private final Map<String, PolicyText> queueDefaults = new HashMap<>();
    private final Map<String, Optional<PolicyText>> named = new HashMap<>();

    private Round() {
      RowCallbackHandler defaults =
          row -> queueDefaults.put(row.getString(1), PolicyText.decode(row.getString(2)));
      sql.named("queue-defaults").query(defaults);
    }

    /**
     * Throws {@link InvalidFieldException} for a bad policy, or a queue or type too many.
     *
     * @param fallbackId the job's id if the request has none
     */
    public NewJob admit(JobRequest request, Supplier<String> fallbackId) {
      String name = request.policyName();
      PolicyText base =
          name == null
              ? queueDefaults.getOrDefault(request.queue(), PolicyText.NONE)
              : policy(name);
      StoredPolicy policy = StoredPolicy.of(request.policy().over(base));
      Lane lane = lanes.open(request.queue(), request.type());
      return new NewJob(lane, id(request, fallbackId), request, policy, null, null);
    }

    /** Admits a record of the intake topic. One that cannot be understood is kept whole, dead. */
    public NewJob admit(Payload record, Supplier<String> fallbackId) {
      try {
        return admit(JobRequest.read(record), fallbackId);
      } catch (InvalidFieldException e) {
        Failure error = Failure.named(DeathReason.INVALID.label(), e.header() + ": " + e.problem());
        return unread(record, null, fallbackId).dead(DeathReason.INVALID, error);
      }
    }

    /**
     * A record of the intake topic as it is, which a replay reads again. It has no policy, so the
     * caller must make it {@link NewJob#dead dead}.
     */
    public NewJob unread(Payload record, @Nullable Origin origin, Supplier<String> fallbackId) {
      JobRequest request = JobRequest.salvage(record).withOrigin(origin);
      Lane lane = lanes.nearest(request.queue(), request.type());
      return new NewJob(lane, id(request, fallbackId), request, null, null, null);
    }

    /** The named policy's fields. Throws {@link InvalidFieldException} if there is none. */
    public PolicyText policy(String name) {
      return named
          .computeIfAbsent(
              name,
              n ->
                  sql.named("policy")
                      .param("name", n)
                      .query(String.class)
                      .optional()
                      .map(PolicyText::decode))
          .orElseThrow(() ->
              new InvalidFieldException(
                  "policy",
                  "there is no policy named '%s'; create it with PUT /v1/policies/{name}"
                      .formatted(name)));
    }

    private static String id(JobRequest request, Supplier<String> fallback) {
      return request.id() == null ? fallback.get() : request.id();
    }
  }
}
