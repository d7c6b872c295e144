package dev.reprise.store.action;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * How far scans have come, and the jobs that they found, kept for a while. Where jobs keep
 * changing, or must be read to be matched, nothing but a list can say later which of them a dry run
 * counted. A scan's filter may name a customer, and so is not stored.
 */
@Component
public final class StoredScans {
  /** For all scans together, so that no number of dry runs fills the database: about 256 MB. */
  private static final long MAX_JOBS = 32_000_000;

  /**
   * One scan.
   *
   * @param position the serial that it has reached; null before its first step
   * @param total the most jobs that it expected to look at
   */
  public record Scan(
      UUID id,
      @Nullable Long position,
      int pages,
      long total,
      long scanned,
      long matched,
      long notApplicable,
      boolean done) {}

  /**
   * What one step of a scan found.
   *
   * @param position where the next step starts; null if this was the last
   */
  public record Step(
      List<Long> matches, long scanned, long notApplicable, @Nullable Long position) {}

  private final Sql sql;

  StoredScans(Database database) {
    sql = database.statementsOf(StoredScans.class);
  }

  public boolean isFull() {
    return sql.named("stored-jobs").query(Long.class).single() >= MAX_JOBS;
  }

  public Scan start(long total) {
    return sql.named("start").param("total", total).query(Scan.class).single();
  }

  public Optional<Scan> find(UUID id) {
    return sql.named("find").param("id", id).query(Scan.class).optional();
  }

  /** Adds the step, unless another caller has taken it first, and gives the scan as it then is. */
  public Optional<Scan> advance(Scan from, Step step) {
    sql.named("advance")
        .param("id", from.id())
        .param("from", from.position())
        .param("position", step.position())
        .param("scanned", step.scanned())
        .param("notApplicable", step.notApplicable())
        .param("serials", step.matches().stream().sorted().toArray(Long[]::new))
        .update();
    return find(from.id());
  }

  /** Gives the action the jobs that the scan found, a few thousand at a time. */
  public void forEachPage(Scan scan, Consumer<List<Long>> action) {
    for (int number = 0; number < scan.pages(); number++) {
      action.accept(
          sql.named("page")
              .param("id", scan.id())
              .param("number", number)
              .query((row, _) -> row.getLong(1))
              .list());
    }
  }

  public void expire(Duration age) {
    sql.named("expire").param("seconds", age.toSeconds()).update();
  }
}
