package dev.reprise.scheduler.dispatch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.store.dispatch.Breaker;
import dev.reprise.store.dispatch.Claims;
import dev.reprise.store.dispatch.QueueStatus;
import dev.reprise.store.dispatch.QueueStatus.LaneStatus;
import dev.reprise.store.dispatch.Throttles;
import dev.reprise.store.job.LiveJob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** One transaction of the claimer. It works out a share for each type, and claims all at once. */
final class ClaimRound {
  /** Bounds a round, and so the time for which a flood in one queue keeps the others waiting. */
  private static final int MOST = 4000;

  private static final int LEAST_SHARE = 200;

  /** One type's part in the round. */
  private static final class Part {
    final QueueWindow window;
    final Claims.Share share;
    final Pacer ofQueue;
    final Pacer ofBreaker;
    int claimed;

    Part(QueueWindow window, Claims.Share share, Pacer ofQueue, Pacer ofBreaker) {
      this.window = window;
      this.share = share;
      this.ofQueue = ofQueue;
      this.ofBreaker = ofBreaker;
    }
  }

  private final Claims claims;
  private final Throttles throttles;
  private final ClaimBatch batch;
  private final long now;

  /** By lane, which is the order in which outcomes lock the lanes' breakers too. */
  private final SortedMap<Integer, Part> parts = new TreeMap<>();

  ClaimRound(Claims claims, Throttles throttles, ClaimBatch batch) {
    this.claims = claims;
    this.throttles = throttles;
    this.batch = batch;
    now = batch.now().toEpochMilli();
  }

  /** Gives whether a type could take more at once. */
  boolean claim(List<QueueWindow> queues) {
    Integer lease = batch.lease();
    if (lease == null) {
      return false;
    }
    // Schedulers lock limited queues in the same order.
    queues.stream()
        .sorted(Comparator.comparing(window -> window.status().name()))
        .forEach(
            window -> plan(window, Math.max(LEAST_SHARE, MOST / queues.size()), queues.size()));
    List<Claims.Share> shares =
        parts.values().stream()
            .map(part -> part.share)
            .sorted(Comparator.comparingLong(Claims.Share::from))
            .toList();
    for (LiveJob job : claims.due(lease, shares, batch.freeBytes())) {
      Part part = requireNonNull(parts.get(job.progress().lane()));
      part.claimed++;
      batch.add(job, part.window, Math.max(part.ofQueue.take(), part.ofBreaker.take()));
    }
    savePacers();
    return parts.values().stream().anyMatch(part -> part.claimed == part.share.jobs());
  }

  private void plan(QueueWindow window, int most, int queues) {
    QueueStatus queue = window.status();
    boolean limited = queue.isLimited();
    double rate = requireNonNullElse(queue.ratePerSecond(), Double.POSITIVE_INFINITY);
    var pacer = new Pacer(rate, limited ? throttles.lock(queue.name()) : 0, now * 1000);
    int room = Math.min(most, pacer.available());
    if (queue.maxInFlight() != null) {
      room = Math.min(room, queue.maxInFlight() - throttles.dispatched(queue.name()));
    }
    // Under limits, a job that is not due yet would take the turn of one that is.
    long until = limited ? now : now + ClaimBatch.HORIZON_MILLIS;
    List<LaneStatus> lanes = new ArrayList<>(queue.lanes());
    lanes.removeIf(lane -> firstDue(lane) > until || window.type(lane.id()).room(now) <= 0);
    lanes.sort(Comparator.comparingLong(ClaimRound::firstDue));
    long bytes = Math.min(batch.freeBytes(queue.name()), batch.freeBytes() / queues);
    for (int i = 0; i < lanes.size() && room > 0 && bytes > 0; i++) {
      int jobs = Math.ceilDiv(room, lanes.size() - i);
      room -= plan(window, lanes.get(i), until, jobs, Math.ceilDiv(bytes, lanes.size()), pacer);
    }
  }

  /** Gives the most jobs that the lane's share can bring. */
  private int plan(
      QueueWindow window, LaneStatus lane, long until, int most, long bytes, Pacer ofQueue) {
    var ofBreaker =
        lane.breaker() == Breaker.State.CLOSED
            ? new Pacer(Double.POSITIVE_INFINITY, 0, now * 1000)
            : new Pacer(
                requireNonNull(window.status().breaker())
                    .rate(lane.breaker(), now - lane.breakerSince()),
                throttles.nextRelease(lane.id()),
                now * 1000);
    int jobs = Math.min(most, Math.min(ofBreaker.available(), window.type(lane.id()).room(now)));
    if (jobs <= 0) {
      return 0;
    }
    long from = firstDue(lane) - 1;
    var random = ThreadLocalRandom.current();
    if (lane.breaker() == Breaker.State.OPEN && random.nextBoolean()) {
      // The oldest jobs may all be poison, so half of the probes come from anywhere in the backlog.
      from = random.nextLong(from, until);
    }
    var share = new Claims.Share(lane.id(), from, until, jobs, bytes);
    parts.put(lane.id(), new Part(window, share, ofQueue, ofBreaker));
    return jobs;
  }

  private void savePacers() {
    Map<String, Pacer> ofQueues = new TreeMap<>();
    parts.forEach((lane, part) -> {
      if (part.claimed > 0 && part.ofBreaker.isLimited()) {
        throttles.saveLane(lane, part.ofBreaker.next());
      }
      if (part.claimed > 0 && part.ofQueue.isLimited()) {
        ofQueues.put(part.window.status().name(), part.ofQueue);
      }
    });
    ofQueues.forEach((queue, pacer) -> throttles.saveQueue(queue, pacer.next()));
  }

  static long firstDue(LaneStatus lane) {
    return requireNonNullElse(lane.firstDue(), Long.MAX_VALUE);
  }
}
