package dev.reprise.api.job;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Problems;
import dev.reprise.store.Database;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.Admission;
import dev.reprise.store.accept.Duplicates;
import dev.reprise.store.accept.NewJob;
import dev.reprise.store.job.Ending;
import dev.reprise.store.upkeep.Statistics;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Stores submitted jobs straight in Postgres, so each is readable once its call is answered. */
@Component
final class Submissions {
  /** The job's id, and whether the job is new and not a repeat. */
  record Receipt(String id, boolean created) {}

  private final Database database;
  private final Admission admission;
  private final Duplicates duplicates;
  private final Acceptor acceptor;
  private final Audit audit;
  private final Statistics statistics;

  Submissions(
      Database database,
      Admission admission,
      Duplicates duplicates,
      Acceptor acceptor,
      Audit audit,
      Statistics statistics) {
    this.statistics = statistics;
    this.database = database;
    this.admission = admission;
    this.duplicates = duplicates;
    this.acceptor = acceptor;
    this.audit = audit;
  }

  Receipt submit(Caller caller, String queue, Submission submission) {
    String stored = caller.require(Role.OPERATOR, queue);
    NewJob job =
        admission.begin().admit(submission.toRequest(stored), () -> UUID.randomUUID().toString());
    return database.write(now -> {
      Duplicates.Sorted sorted = duplicates.sort(List.of(job));
      if (!sorted.conflicts().isEmpty()) {
        throw refused(
            "a job with another type, key, value, headers or origin already has the id '%s'"
                .formatted(job.id()));
      }
      if (!sorted.erased().isEmpty()) {
        throw refused("a job with this id, key and value was erased; give it another id");
      }
      boolean created = !sorted.fresh().isEmpty();
      if (created) {
        List<Ending> ended = acceptor.accept(sorted.fresh(), now, UnaryOperator.identity()).ended();
        audit.record(caller, "job.submit", stored, job.id(), null);
        // Last, because it locks a row that the queue's other submissions need.
        long died = ended.stream().filter(ending -> ending.reason() != null).count();
        statistics.add(List.of(new Statistics.Activity(stored, 1, 0, 0, died, 0)));
      }
      return new Receipt(job.id(), created);
    });
  }

  private static RuntimeException refused(String why) {
    var conflict = Problems.conflict("id: " + why);
    conflict.getBody().setProperty("field", "id");
    return conflict;
  }
}
