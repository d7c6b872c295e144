package dev.reprise.store.dispatch;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.Jobs;
import dev.reprise.wire.internal.Pulse;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Reads what workers must know before they start an attempt. */
@Component
public final class PulseQuery {
  /** About half a megabyte, so that a pulse fits any broker's limit. */
  private static final int MOST_CANCELLED = 20_000;

  private final Sql sql;

  PulseQuery(Database database) {
    sql = database.statementsOf(PulseQuery.class);
  }

  /**
   * Where too many jobs were cancelled to list, their queues are given as paused. Workers then hand
   * back all that they have not started, which ends the cancelled ones.
   */
  public Pulse read() {
    Pulse pulse =
        sql.named("read")
            .param("most", MOST_CANCELLED)
            .query((row, _) ->
                new Pulse(
                    row.getObject(2, OffsetDateTime.class).toInstant(),
                    row.getLong(1),
                    Set.copyOf(Jobs.list(row.getArray(3))),
                    Set.copyOf(Jobs.list(row.getArray(4))),
                    Set.copyOf(Jobs.list(row.getArray(5)))))
            .single();
    if (pulse.cancelled().size() < MOST_CANCELLED) {
      return pulse;
    }
    Set<String> paused = new HashSet<>(pulse.paused());
    paused.addAll(sql.named("queues-with-cancelled").query((row, _) -> row.getString(1)).list());
    return new Pulse(pulse.now(), pulse.readAt(), paused, pulse.limited(), pulse.cancelled());
  }
}
