package dev.reprise.api.dlq;

import dev.reprise.api.access.Role;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.search.JobFilter;
import java.util.Arrays;
import java.util.Locale;

/** The jobs that a bulk call chooses from, and the role that acting on them takes. */
public enum Among {
  DEAD(Role.OPERATOR),
  UNFINISHED(Role.OPERATOR),
  ALL(Role.ADMIN);

  final Role role;

  Among(Role role) {
    this.role = role;
  }

  static Among parse(String text) {
    return Arrays.stream(values())
        .filter(among -> among.label().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(
            () -> InvalidFieldException.of("among", text, "is not one of dead, unfinished, all"));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The filter, for these jobs alone. Refuses one that asks for others. */
  JobFilter narrow(JobFilter filter) {
    String state = filter.state();
    if (this == DEAD && state != null && !state.equals("dead")) {
      throw new InvalidFieldException("state", "can only be dead here; see /v1/jobs for the rest");
    }
    if (this == UNFINISHED
        && (filter.reason() != null
            || filter.cause() != null
            || (state != null && !JobFilter.UNFINISHED_STATES.contains(state)))) {
      throw new InvalidFieldException(
          "filter",
          "only waiting and dispatched jobs can be cancelled; dead ones can be discarded");
    }
    return switch (this) {
      case DEAD -> filter.in("dead");
      case UNFINISHED -> state == null ? filter.in(JobFilter.UNFINISHED) : filter;
      case ALL -> filter;
    };
  }
}
