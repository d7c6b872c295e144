package dev.reprise.api.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param next the cursor of the following page, or null at the end
 * @param scan for a search that tests jobs one by one
 */
public record Page<T>(
    List<T> items,
    @Nullable String next,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Progress scan) {
  /**
   * What was searched for one page.
   *
   * @param notApplicable the jobs that the filter could not be applied to, which do not match
   * @param total the most jobs that all pages together have to look at
   */
  public record Progress(long scanned, long notApplicable, long total) {
    private Progress plus(@Nullable Progress later) {
      return later == null
          ? this
          : new Progress(scanned + later.scanned, notApplicable + later.notApplicable, later.total);
    }
  }

  public Page(List<T> items, @Nullable String next) {
    this(items, next, null);
  }

  /** Joins short pages until one is full, the list ends or the time is up. */
  public static <T> Page<T> fill(Paging paging, Duration patience, Function<Paging, Page<T>> list) {
    long patientUntil = System.nanoTime() + patience.toNanos();
    int limit = paging.size();
    List<T> items = new ArrayList<>();
    String next = paging.cursor();
    Progress scan = null;
    do {
      Page<T> page = list.apply(new Paging(limit - items.size(), next));
      items.addAll(page.items);
      next = page.next;
      scan = scan == null ? page.scan : scan.plus(page.scan);
    } while (next != null && items.size() < limit && System.nanoTime() - patientUntil < 0);
    return new Page<>(items, next, scan);
  }

  /** From rows that were read with a limit one higher, which shows whether more follow. */
  public static <T> Page<T> of(List<T> rows, int limit, Function<T, ?> key) {
    return rows.size() <= limit
        ? new Page<>(rows, null)
        : new Page<>(rows.subList(0, limit), Paging.cursorOf(key.apply(rows.get(limit - 1))));
  }

  public <R> Page<R> map(Function<T, R> view) {
    return with(items.stream().map(view).toList());
  }

  /** The same place in the list, with other items. */
  public <R> Page<R> with(List<R> others) {
    return new Page<>(others, next, scan);
  }
}
