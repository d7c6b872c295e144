package dev.reprise.api;

import dev.reprise.api.audit.Audit;
import dev.reprise.api.dlq.RepeatedCalls;
import dev.reprise.wire.internal.Outage;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.session.jdbc.JdbcIndexedSessionRepository;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Deletes old audit entries, selections and sessions. Any number of copies may do so at once. */
@Component
final class Housekeeping {
  private final Audit audit;
  private final JdbcIndexedSessionRepository sessions;
  private final Outage outage = new Outage("Deleting old audit entries and sessions");
  private final RepeatedCalls calls;

  Housekeeping(Audit audit, JdbcIndexedSessionRepository sessions, RepeatedCalls calls) {
    this.calls = calls;
    this.audit = audit;
    this.sessions = sessions;
  }

  @Scheduled(initialDelayString = "1m", fixedDelayString = "10m")
  void run() {
    try {
      audit.expire();
      calls.expire();
      sessions.cleanUpExpiredSessions();
      outage.succeeded();
    } catch (DataAccessException | TransactionException e) {
      outage.failed(e);
    }
  }
}
