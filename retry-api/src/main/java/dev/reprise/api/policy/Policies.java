package dev.reprise.api.policy;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Problems;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.policy.Wait;
import dev.reprise.store.Database;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.control.NamedPolicies;
import dev.reprise.wire.Names;
import java.util.List;
import org.springframework.stereotype.Component;

/** Named policies. They are shared by all queues, so only an admin of all may change them. */
@Component
public final class Policies {
  private static final int PREVIEWED = 1000;

  /**
   * The waits of a policy.
   *
   * @param truncated whether the policy has more waits than are listed
   * @param policy with every default filled in
   */
  public record Preview(List<Wait> waits, boolean truncated, PolicyJson policy) {}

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
    caller.requireSomewhere(Role.VIEWER);
    return store.find(Names.policy(name)).map(Policies::view).orElseThrow(() -> missing(name));
  }

  /** Creates or replaces a policy. Jobs that were accepted before keep their copies. */
  public Saved put(Caller caller, String name, PolicyJson policy) {
    caller.requireEverywhere(Role.ADMIN);
    String stored = Names.policy(name);
    if (policy.name() != null && !policy.name().strip().equals(stored)) {
      throw new InvalidFieldException("name", "differs from the name in the path; leave it out");
    }
    PolicyText fields = policy.text();
    RetryPolicy.parse(fields);
    return database.write(now -> {
      audit.record(caller, "policy.put", null, stored, PolicyJson.of(null, fields));
      return new Saved(PolicyJson.of(stored, fields), store.put(stored, fields));
    });
  }

  public void delete(Caller caller, String name) {
    caller.requireEverywhere(Role.ADMIN);
    String stored = Names.policy(name);
    database.write(now -> {
      if (!store.lock(stored)) {
        throw missing(stored);
      }
      List<String> queues = store.users(stored);
      if (!queues.isEmpty()) {
        throw Problems.conflict(
            "Give these queues another policy first: " + String.join(", ", queues));
      }
      store.delete(stored);
      audit.record(caller, "policy.delete", null, stored, null);
      return stored;
    });
  }

  public Preview preview(Caller caller, PolicyJson given) {
    caller.requireSomewhere(Role.VIEWER);
    PolicyText base =
        given.name() == null
            ? PolicyText.NONE
            : admission.begin().policy(Names.policy(given.name()));
    RetryPolicy policy = RetryPolicy.parse(given.text().over(base));
    List<Wait> waits = policy.preview(PREVIEWED + 1);
    return new Preview(
        waits.subList(0, Math.min(waits.size(), PREVIEWED)),
        waits.size() > PREVIEWED,
        PolicyJson.of(null, policy.text()));
  }

  private static PolicyJson view(NamedPolicies.Named named) {
    return PolicyJson.of(named.name(), named.fields());
  }

  private static RuntimeException missing(String name) {
    return Problems.notFound("There is no policy named '" + name + "'");
  }
}
