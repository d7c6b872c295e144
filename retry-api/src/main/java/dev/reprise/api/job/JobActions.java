package dev.reprise.api.job;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Problems;
import dev.reprise.store.Database;
import dev.reprise.store.job.Transitions;
import dev.reprise.wire.Names;
import java.util.List;
import java.util.function.LongPredicate;
import org.springframework.stereotype.Component;

/** What an operator can do to one unfinished job. */
@Component
public final class JobActions {
  private final Database database;
  private final JobReads reads;
  private final Transitions transitions;
  private final Audit audit;

  JobActions(Database database, JobReads reads, Transitions transitions, Audit audit) {
    this.database = database;
    this.reads = reads;
    this.transitions = transitions;
    this.audit = audit;
  }

  /** An attempt that is under way may still finish, but none follows it. Safe to repeat. */
  public JobDetail cancel(Caller caller, String queue, String id) {
    boolean done =
        act(caller, queue, id, "job.cancel", serial -> transitions.cancel(List.of(serial)) == 1);
    JobDetail after = reads.get(caller, queue, id);
    if (!done && !after.job().state().equals("cancelled")) {
      throw refused(after, "a waiting or dispatched job can be cancelled");
    }
    return after;
  }

  /** Ends the job's wait. The queue's pause and limits still apply. */
  public JobDetail runNow(Caller caller, String queue, String id) {
    boolean done = act(caller, queue, id, "job.run-now", transitions::runNow);
    JobDetail after = reads.get(caller, queue, id);
    if (!done) {
      throw refused(after, "a waiting job can be run now");
    }
    return after;
  }

  private boolean act(Caller caller, String queue, String id, String action, LongPredicate change) {
    long serial = reads.serial(caller, Role.OPERATOR, queue, id);
    return database.write(now -> {
      boolean done = change.test(serial);
      if (done) {
        audit.record(caller, action, Names.queue(queue), Names.id(id), null);
      }
      return done;
    });
  }

  private static RuntimeException refused(JobDetail job, String rule) {
    return Problems.conflict("The job's state is " + job.job().state() + "; only " + rule);
  }
}
