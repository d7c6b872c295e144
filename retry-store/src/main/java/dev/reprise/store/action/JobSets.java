package dev.reprise.store.action;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Lists of jobs, kept for a while. Unfinished jobs keep changing, so nothing but a list can say
 * later which of them a dry run counted.
 */
@Component
public final class JobSets {
  /** For all sets together, so that no number of dry runs fills the database. */
  private static final int MAX_BYTES = 256 << 20;

  private final Sql sql;

  JobSets(Database database) {
    sql = database.statementsOf(JobSets.class);
  }

  /** Gives the name of the set of these ascending serials, or nothing if there is no room. */
  public Optional<String> save(long[] serials) {
    // The gaps between serials repeat, and so compress to almost nothing.
    ByteBuffer gaps = ByteBuffer.allocate(serials.length * Long.BYTES);
    for (int i = 0; i < serials.length; i++) {
      gaps.putLong(serials[i] - (i == 0 ? 0 : serials[i - 1]));
    }
    return sql.named("save")
        .param("serials", Gzip.compress(gaps.array()))
        .param("maxBytes", MAX_BYTES)
        .query((row, _) -> row.getString(1))
        .optional();
  }

  public Optional<long[]> find(String name) {
    return sql.named("find")
        .param("digest", name)
        .query((row, _) -> serials(row.getBytes(1)))
        .optional();
  }

  public void expire(Duration age) {
    sql.named("expire").param("seconds", age.toSeconds()).update();
  }

  private static long[] serials(byte[] stored) {
    var gaps = ByteBuffer.wrap(Gzip.expand(stored, Integer.MAX_VALUE)).asLongBuffer();
    long[] serials = new long[gaps.remaining()];
    gaps.get(serials);
    Arrays.parallelPrefix(serials, Long::sum);
    return serials;
  }
}
