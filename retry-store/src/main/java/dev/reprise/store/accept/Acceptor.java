package dev.reprise.store.accept;

import dev.reprise.policy.Decision;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.AttemptRecord;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.HeaderBytes;
import dev.reprise.store.job.History;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Origins;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Stores new jobs, each with the producer's own attempt and the state that follows from it. */
@Component
public final class Acceptor {
  /** The places in one batch of serials. */
  private static final int MAX_BATCH = 1 << 13;

  /** The jobs of a batch that have attempts ahead of them, and those that ended on arrival. */
  public record Accepted(List<LiveJob> pending, List<Ending> ended) {}

  private record Numbered(long serial, NewJob job) {
    JobRequest request() {
      return job.request();
    }
  }

  private final Sql sql;
  private final Transitions transitions;
  private final History history;

  Acceptor(Database database, Transitions transitions, History history) {
    sql = database.transactionalStatementsOf(Acceptor.class);
    this.transitions = transitions;
    this.history = history;
  }

  /**
   * Takes jobs that {@link Duplicates} has let through.
   *
   * @param claimer may claim a job as it is stored
   */
  public Accepted accept(List<NewJob> jobs, Instant now, UnaryOperator<LiveJob> claimer) {
    List<Numbered> numbered = number(jobs);
    var accepted = new Accepted(new ArrayList<>(), new ArrayList<>());
    List<AttemptRecord> attempts = new ArrayList<>();
    for (Numbered each : numbered) {
      Decision decision = FirstDecision.of(each.job(), now);
      int made = each.request().attemptsMade();
      if (made > 0 && each.job().policy() != null) {
        attempts.add(
            new AttemptRecord(
                each.serial(),
                made,
                AttemptRecord.outcomeOf(decision),
                null,
                null,
                now.toEpochMilli(),
                null,
                each.request().failure(),
                null));
      }
      Progress progress = FirstDecision.progress(each.serial(), each.job(), decision, now);
      if (decision instanceof Decision.Retry) {
        accepted.pending().add(claimer.apply(new LiveJob(job(each), progress)));
      } else {
        accepted.ended().add(FirstDecision.ending(each.job(), progress, decision));
      }
    }
    insert(numbered, now);
    history.append(attempts, now);
    transitions.start(accepted.pending());
    transitions.endAtOnce(accepted.ended());
    return accepted;
  }

  private List<Numbered> number(List<NewJob> jobs) {
    List<Numbered> numbered = new ArrayList<>(jobs.size());
    long serial = 0;
    for (NewJob job : jobs) {
      if (numbered.size() % MAX_BATCH == 0) {
        serial = sql.named("first-serial").query(Long.class).single();
      }
      numbered.add(new Numbered(serial++, job));
    }
    return numbered;
  }

  private static Job job(Numbered each) {
    NewJob job = each.job();
    JobRequest request = job.request();
    return new Job(
        each.serial(),
        job.lane(),
        job.id(),
        job.policy(),
        request.tags(),
        request.then(),
        request.ordered(),
        request.origin(),
        request.payload());
  }

  private void insert(List<Numbered> jobs, Instant now) {
    sql.copy(
        "insert",
        jobs,
        (numbered, row) -> {
          NewJob job = numbered.job();
          JobRequest request = job.request();
          Payload payload = request.payload();
          row.bigint(numbered.serial())
              .time(now.toEpochMilli())
              .integer(job.lane().id())
              .integer(payload.size())
              .bigintOrNull(job.parent())
              .flag(request.ordered())
              .text(job.lane().queue())
              .text(job.id())
              .text(job.policy() == null ? null : job.policy().text())
              .texts(request.tags())
              .texts(request.then())
              .bytes(request.origin() == null ? null : Origins.toJson(request.origin()))
              .bytes(payload.key())
              .bytes(HeaderBytes.encode(payload.headers()))
              .bytes(payload.value());
        });
    sql.batch("index-tags", jobs.stream().filter(n -> !n.request().tags().isEmpty()).toList())
        .longs("serials", Numbered::serial)
        .update();
  }
}
