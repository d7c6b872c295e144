package dev.reprise.scheduler.dispatch;

import static java.util.Objects.requireNonNull;

import dev.reprise.store.dispatch.Claims;
import dev.reprise.store.dispatch.Throttles;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.queue.Lane;
import dev.reprise.wire.internal.ServiceClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Claims the waiting jobs that are due soon, as far as their windows and limits allow. */
@Component
public final class Claimer {
  /** The least time between rounds. */
  public static final Duration PAUSE = Duration.ofMillis(10);

  private static final Duration ROUND =
      Duration.ofMillis(ClaimBatch.HORIZON_MILLIS / 2).minus(PAUSE);

  private final Dispatcher dispatcher;
  private final QueueWindows windows;
  private final Claims claims;
  private final Throttles throttles;
  private final ServiceClock clock;

  Claimer(
      Dispatcher dispatcher,
      QueueWindows windows,
      Claims claims,
      Throttles throttles,
      Lease lease) {
    this.dispatcher = dispatcher;
    this.windows = windows;
    this.claims = claims;
    this.throttles = throttles;
    clock = lease.clock();
  }

  public void round() {
    windows.refresh();
    long now = clock.millis();
    List<QueueWindow> due = windows.all().stream().filter(queue -> hasWork(queue, now)).toList();
    if (due.isEmpty()
        || !dispatcher.write(batch -> new ClaimRound(claims, throttles, batch).claim(due))) {
      dispatcher.awaitCall(ROUND);
    }
  }

  private static boolean hasWork(QueueWindow queue, long now) {
    return queue.isOpen()
        && queue.status().lanes().stream()
            .anyMatch(lane ->
                ClaimRound.firstDue(lane) <= now + ClaimBatch.HORIZON_MILLIS
                    && queue.type(lane.id()).room(now) > 0);
  }

  /**
   * Claims the jobs that this transaction has let go in their lines, so that an ordered key waits
   * for no round. One of another type, or one that may not be claimed at once, is left to the
   * round.
   *
   * @param ended how many ordered jobs of each lane the transaction has ended
   */
  public void claimNextInLine(Map<Lane, Integer> ended, ClaimBatch batch) {
    Integer lease = batch.lease();
    long now = batch.now().toEpochMilli();
    List<Claims.Share> shares = new ArrayList<>();
    ended.forEach((lane, jobs) -> {
      QueueWindow queue = windows.of(lane.queue());
      long bytes = batch.freeBytes(lane.queue());
      if (queue != null
          && queue.isFree()
          && bytes > 0
          && queue.type(lane.id()).admits(now, now, 0)) {
        // Such a job is due from the transaction's start, which is a little before its time.
        shares.add(
            new Claims.Share(lane.id(), now - ClaimBatch.HORIZON_MILLIS, now + 1, jobs, bytes));
      }
    });
    List<LiveJob> next = lease == null ? List.of() : claims.due(lease, shares, batch.freeBytes());
    next.forEach(job -> batch.add(job, requireNonNull(windows.of(job.job().lane().queue())), 0));
    if (next.size() < ended.values().stream().mapToInt(jobs -> jobs).sum()) {
      batch.passOver();
    }
  }
}
