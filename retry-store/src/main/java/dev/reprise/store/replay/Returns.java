package dev.reprise.store.replay;

import dev.reprise.internal.deadletter.Resend;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.StoreProperties;
import dev.reprise.store.accept.NewJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Knows the records that a Kafka handler republished, when they come back as new jobs. */
@Component
public final class Returns {
  private final Sql sql;
  private final int maxResends;

  Returns(Database database, StoreProperties limits) {
    sql = database.statementsOf(Returns.class);
    maxResends = limits.maxResends();
  }

  /**
   * The same jobs, each that has come back now following the job that republished it. One that has
   * gone round too often is dead, so that only a replay sends it again.
   */
  public List<NewJob> link(List<NewJob> jobs) {
    record Return(int place, Resend mark) {}
    List<Return> returns = new ArrayList<>();
    List<NewJob> linked = new ArrayList<>(jobs);
    for (int i = 0; i < jobs.size(); i++) {
      NewJob job = jobs.get(i);
      Resend mark = Resend.of(job.request().payload()).orElse(null);
      if (mark != null) {
        linked.set(i, capped(job, mark));
        // Anyone can write a mark, so it must not reveal another queue's jobs.
        if (mark.queue().equals(job.lane().queue())) {
          returns.add(new Return(i, mark));
        }
      }
    }
    sql.batch("earlier", returns)
        .ints("places", Return::place)
        .texts("queues", each -> each.mark().queue())
        .texts("ids", each -> each.mark().id())
        .query((row, _) -> Map.entry(row.getInt(1), row.getLong(2)))
        .forEach(found ->
            linked.set(found.getKey(), linked.get(found.getKey()).following(found.getValue())));
    return linked;
  }

  private NewJob capped(NewJob job, Resend mark) {
    if (job.death() != null || mark.count() < maxResends) {
      return job;
    }
    Failure last = job.request().failure();
    String message =
        "came back after %d resends, failing with %s"
            .formatted(mark.count(), last == null ? "an unknown error" : last.name());
    return job.dead(DeathReason.EXHAUSTED, Failure.named("resend-limit", message));
  }
}
