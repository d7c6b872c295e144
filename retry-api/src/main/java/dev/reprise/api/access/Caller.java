package dev.reprise.api.access;

import static java.util.Objects.requireNonNull;

import dev.reprise.api.http.Problems;
import dev.reprise.wire.internal.Names;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Someone who has proved who they are. A controller gets one by declaring it as a parameter. Each
 * operation checks its caller before anything else, so REST and the console share their rules.
 */
public record Caller(String name, List<Grant> grants) {

  /** Whether the caller has the role for the queue, whose name must be in its stored form. */
  public boolean may(Role role, String queue) {
    return grantsOf(role)
        .anyMatch(grant -> grant.queues() == null || grant.queues().contains(queue));
  }

  public boolean maySomewhere(Role role) {
    return grantsOf(role).findAny().isPresent();
  }

  public boolean mayEverywhere(Role role) {
    return grantsOf(role).anyMatch(grant -> grant.queues() == null);
  }

  /** Whether payloads, header values and error text may be shown. */
  public boolean seesContent(String queue) {
    return may(Role.OPERATOR, queue);
  }

  /** Refuses the call unless the caller has the role for the queue. Gives its name as stored. */
  public String require(Role role, String queue) {
    String stored = Names.queue(queue);
    if (!may(role, stored)) {
      throw denied(role, " for the queue '" + stored + "'");
    }
    return stored;
  }

  public void requireSomewhere(Role role) {
    if (!maySomewhere(role)) {
      throw denied(role, "");
    }
  }

  public void requireEverywhere(Role role) {
    if (!mayEverywhere(role)) {
      throw denied(role, " for all queues");
    }
  }

  /**
   * The queues that a call covers: the one that it names, else all for which the caller has the
   * role. Null stands for every queue. Refuses a call that would cover none.
   */
  public @Nullable List<String> scope(Role role, @Nullable String queue) {
    if (queue != null) {
      return List.of(require(role, queue));
    }
    requireSomewhere(role);
    return mayEverywhere(role)
        ? null
        : grantsOf(role)
            .flatMap(grant -> requireNonNull(grant.queues()).stream())
            .distinct()
            .toList();
  }

  private Stream<Grant> grantsOf(Role role) {
    return grants.stream().filter(grant -> grant.role().compareTo(role) >= 0);
  }

  private static RuntimeException denied(Role role, String where) {
    return Problems.forbidden("This needs the " + role.label() + " role" + where);
  }
}
