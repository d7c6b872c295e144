package dev.reprise.api.policy;

import static java.util.stream.Collectors.joining;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Problems;
import dev.reprise.api.http.Versions;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.policy.Wait;
import dev.reprise.store.Database;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.control.NamedPolicies;
import dev.reprise.wire.internal.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Named policies. They are shared by all queues, so only an admin of all may change them. */
@Component
public final class Policies {
  private static final int PREVIEWED = 1000;

  /**
   * The waits of a policy.
   *
   * @param truncated whether the policy has more waits than are listed
   * @param maxTotalMs the most that the listed waits can add up to before the deadline
   * @param policy with every default filled in
   */
  public record Preview(List<Wait> waits, boolean truncated, long maxTotalMs, PolicyJson policy) {}

  /** A policy as it was stored, and whether its name is new. */
  public record Saved(PolicyJson policy, boolean created) {}

  private final Database database;
  private final NamedPolicies store;
  private final Admission admission;
  private final Audit audit;

  Policies(Database database, NamedPolicies store, Admission admission, Audit audit) {
    this.database = database;
    this.store = store;
    this.admission = admission;
    this.audit = audit;
  }

  public Page<PolicyJson> list(Caller caller, Paging paging) {
    caller.requireSomewhere(Role.VIEWER);
    int limit = paging.size();
    return Page.of(
            store.page(paging.key(Names::policy, ""), limit + 1), limit, NamedPolicies.Named::name)
        .map(Policies::view);
  }

  public PolicyJson get(Caller caller, String name) {
    return find(caller, name).orElseThrow(() -> missing(name));
  }

  public Optional<PolicyJson> find(Caller caller, String name) {
    caller.requireSomewhere(Role.VIEWER);
    return store.find(Names.policy(name)).map(Policies::view);
  }

  /**
   * Creates or replaces a policy. Jobs that were accepted before keep their copies.
   *
   * @param onlyNew whether to refuse a name that is in use
   */
  public Saved put(
      Caller caller, String name, PolicyJson policy, @Nullable String ifMatch, boolean onlyNew) {
    caller.requireEverywhere(Role.ADMIN);
    String stored = Names.policy(name);
    if (policy.name() != null && !policy.name().strip().equals(stored)) {
      throw new InvalidFieldException("name", "differs from the name in the path; leave it out");
    }
    PolicyText fields = policy.text();
    RetryPolicy.parse(fields);
    return database.write(now -> {
      store.lock(stored);
      Versions.require(ifMatch, store.find(stored).map(Policies::view).orElse(null), "The policy");
      boolean created = store.put(stored, fields);
      if (onlyNew && !created) {
        throw Problems.stale("There is already a policy named '" + stored + "'");
      }
      audit.record(caller, "policy.put", null, stored, PolicyJson.of(null, fields));
      return new Saved(PolicyJson.of(stored, fields), created);
    });
  }

  public void delete(Caller caller, String name, @Nullable String ifMatch) {
    if (!deleteIfPresent(caller, name, ifMatch)) {
      throw missing(Names.policy(name));
    }
  }

  /** Gives false if there is no such policy. */
  public boolean deleteIfPresent(Caller caller, String name, @Nullable String ifMatch) {
    caller.requireEverywhere(Role.ADMIN);
    String stored = Names.policy(name);
    return database.write(now -> {
      if (!store.lock(stored)) {
        return false;
      }
      Versions.require(ifMatch, get(caller, stored), "The policy");
      List<String> queues = store.users(stored);
      if (!queues.isEmpty()) {
        throw Problems.conflict(
            "Give these queues another policy first: " + String.join(", ", queues));
      }
      List<Long> replays = store.replays(stored);
      if (!replays.isEmpty()) {
        throw Problems.conflict(
            "Cancel these replays, which use the policy, or let them finish first: "
                + replays.stream().map(String::valueOf).collect(joining(", ")));
      }
      store.delete(stored);
      audit.record(caller, "policy.delete", null, stored, null);
      return true;
    });
  }

  public Preview preview(Caller caller, PolicyJson given) {
    caller.requireSomewhere(Role.VIEWER);
    PolicyText base =
        given.name() == null
            ? PolicyText.NONE
            : admission.begin().policy(Names.policy(given.name()));
    RetryPolicy policy = RetryPolicy.parse(given.text().over(base));
    Instant now = database.now();
    long allowed =
        policy
            .deadlineFrom(now)
            .map(end -> Duration.between(now, end).toMillis())
            .orElse(Long.MAX_VALUE);
    List<Wait> waits = within(policy.preview(PREVIEWED + 1), allowed);
    return new Preview(
        waits.subList(0, Math.min(waits.size(), PREVIEWED)),
        waits.size() > PREVIEWED,
        Math.min(
            waits.stream().limit(PREVIEWED).mapToLong(Wait::maxMs).sum(), Math.max(allowed, 0)),
        PolicyJson.of(null, policy.text()));
  }

  /** A job dies rather than wait past its deadline. */
  private static List<Wait> within(List<Wait> waits, long allowedMs) {
    List<Wait> possible = new ArrayList<>();
    long left = allowedMs;
    for (Wait wait : waits) {
      if (wait.minMs() > left) {
        break;
      }
      possible.add(new Wait(wait.afterAttempt(), wait.minMs(), Math.min(wait.maxMs(), left)));
      left -= wait.minMs();
    }
    return possible;
  }

  private static PolicyJson view(NamedPolicies.Named named) {
    return PolicyJson.of(named.name(), named.fields());
  }

  private static RuntimeException missing(String name) {
    return Problems.notFound("There is no policy named '" + name + "'");
  }
}
