package dev.reprise.store.search;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.HeaderBytes;
import dev.reprise.wire.Payload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** Reads the bytes of many jobs, to be searched, and holds only a few megabytes at a time. */
@Component
public final class Payloads {
  private static final int MAX_BYTES = 8 << 20;

  /**
   * Some payloads by serial.
   *
   * @param covered how many of the jobs that were asked for, from the first, are either among them
   *     or gone; at least one
   */
  public record Part(Map<Long, Payload> payloads, int covered) {}

  private final Sql sql;

  Payloads(Database database) {
    sql = database.plannedStatementsOf(Payloads.class);
  }

  /** The payloads of as many of the first jobs as fit. Without values, each has a null one. */
  public Part read(List<Long> serials, boolean withValues) {
    Map<Long, Payload> payloads = HashMap.newHashMap(serials.size());
    Map<Long, Integer> larger = new HashMap<>();
    // Most payloads are small, and then one statement is enough.
    load(serials, MAX_BYTES / 2 / serials.size(), withValues, payloads, larger);
    List<Long> second = new ArrayList<>();
    int covered = 0;
    for (long bytes = 0; covered < serials.size() && bytes < MAX_BYTES / 2; covered++) {
      Integer size = larger.get(serials.get(covered));
      if (size != null) {
        bytes += size;
        second.add(serials.get(covered));
      }
    }
    if (!second.isEmpty()) {
      load(second, Integer.MAX_VALUE, withValues, payloads, larger);
    }
    return new Part(payloads, covered);
  }

  private void load(
      List<Long> serials,
      int maxSize,
      boolean withValues,
      Map<Long, Payload> payloads,
      Map<Long, Integer> larger) {
    RowCallbackHandler read =
        row -> {
          int size = row.getInt(2);
          if (size > maxSize) {
            larger.put(row.getLong(1), size);
          } else {
            payloads.put(
                row.getLong(1),
                new Payload(row.getBytes(3), row.getBytes(4), HeaderBytes.decode(row.getBytes(5))));
          }
        };
    sql.named("load")
        .param("serials", serials.stream().mapToLong(serial -> serial).toArray())
        .param("maxSize", maxSize)
        .param("withValues", withValues)
        .query(read);
  }
}
