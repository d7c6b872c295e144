package dev.reprise.api.job;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.audit.Audit;
import dev.reprise.api.http.Problems;
import dev.reprise.api.http.Versions;
import dev.reprise.store.Database;
import dev.reprise.store.action.JobActionLog;
import dev.reprise.store.action.JobLocks;
import dev.reprise.store.job.Transitions;
import dev.reprise.wire.internal.Names;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What an operator can do to one unfinished job. */
@Component
public final class JobActions {
  private final Database database;
  private final JobReads reads;
  private final Transitions transitions;
  private final Audit audit;
  private final JobLocks locks;
  private final JobActionLog actions;

  JobActions(
      Database database,
      JobReads reads,
      Transitions transitions,
      Audit audit,
      JobLocks locks,
      JobActionLog actions) {
    this.actions = actions;
    this.locks = locks;
    this.database = database;
    this.reads = reads;
    this.transitions = transitions;
    this.audit = audit;
  }

  /** An attempt that is under way may still finish, but none follows it. Safe to repeat. */
  public JobDetail cancel(Caller caller, String queue, String id, @Nullable String ifMatch) {
    boolean done =
        act(
            caller,
            queue,
            id,
            ifMatch,
            JobActionLog.Kind.CANCELLED,
            serial -> transitions.cancel(List.of(serial)) == 1);
    JobDetail after = reads.get(caller, queue, id);
    if (!done && !after.job().state().equals("cancelled")) {
      throw refused(after, "a waiting or dispatched job can be cancelled");
    }
    return after;
  }

  /** Ends the job's wait. The queue's pause and limits still apply. */
  public JobDetail runNow(Caller caller, String queue, String id, @Nullable String ifMatch) {
    boolean done = act(caller, queue, id, ifMatch, JobActionLog.Kind.RUN_NOW, transitions::runNow);
    JobDetail after = reads.get(caller, queue, id);
    if (!done) {
      throw refused(after, "a waiting job can be run now");
    }
    return after;
  }

  private boolean act(
      Caller caller,
      String queue,
      String id,
      @Nullable String ifMatch,
      JobActionLog.Kind kind,
      LongPredicate change) {
    long serial = reads.serial(caller, Role.OPERATOR, queue, id);
    return database.write(now -> {
      Versions.require(ifMatch, locks.lock(serial).orElse(null), "The job");
      boolean done = change.test(serial);
      if (done) {
        actions.append(List.of(serial), kind, caller.name(), null);
        audit.record(
            caller,
            kind == JobActionLog.Kind.CANCELLED ? "job.cancel" : "job.run-now",
            Names.queue(queue),
            Names.id(id),
            null);
      }
      return done;
    });
  }

  private static RuntimeException refused(JobDetail job, String rule) {
    return Problems.conflict("The job's state is " + job.job().state() + "; only " + rule);
  }
}
