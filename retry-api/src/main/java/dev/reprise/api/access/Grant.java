package dev.reprise.api.access;

import dev.reprise.wire.internal.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A role for some queues or, with null, for all. */
public record Grant(Role role, @Nullable List<String> queues) {
  public Grant {
    queues = queues == null ? null : queues.stream().map(Names::queue).toList();
  }
}
