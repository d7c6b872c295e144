package dev.reprise.api.dlq;

import dev.reprise.api.job.AttemptView;
import dev.reprise.store.Database;
import dev.reprise.store.search.AttemptLog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the attempts of many jobs a page at a time, since one job may have a million. */
final class AttemptReader {
  private static final int PAGE = 200;

  private final Database database;
  private final AttemptLog log;
  private final List<Long> serials;
  private final Deque<AttemptLog.Entry> ahead = new ArrayDeque<>();
  private AttemptLog.@Nullable Entry last;
  private boolean more = true;

  AttemptReader(Database database, AttemptLog log, List<Long> serials) {
    this.database = database;
    this.log = log;
    this.serials = serials;
  }

  /** Ask for each of the jobs in the order of their serials, and read each to its end. */
  Iterator<AttemptView> of(long serial) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        fill();
        return !ahead.isEmpty() && ahead.getFirst().serial() == serial;
      }

      @Override
      public AttemptView next() {
        return AttemptView.of(ahead.removeFirst(), true);
      }
    };
  }

  private void fill() {
    if (ahead.isEmpty() && more) {
      ahead.addAll(database.read(_ -> log.page(serials, last, PAGE)));
      last = ahead.peekLast();
      more = ahead.size() == PAGE;
    }
  }
}
