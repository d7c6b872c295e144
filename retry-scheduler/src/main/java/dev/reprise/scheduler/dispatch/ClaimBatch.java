package dev.reprise.scheduler.dispatch;

import dev.reprise.store.job.LiveJob;
import dev.reprise.wire.internal.ServiceClock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jobs that one transaction claims. They are published once it has committed. */
public final class ClaimBatch {
  /** How long before its time a job is claimed: enough for a round of the claimer and the lead. */
  static final long HORIZON_MILLIS = 300;

  /**
   * A retry may overtake waiting jobs, which saves a write and a read, until they are this late.
   */
  private static final long PATIENCE_MILLIS = 3000;

  private final @Nullable Integer lease;
  private final Instant now;
  private final QueueWindows windows;
  private final InFlightJobs inFlight;
  private final ServiceClock clock;
  private final List<InFlightJob> claimed = new ArrayList<>();
  private final Map<String, long[]> bytesOfQueues = new HashMap<>();
  private long bytes;
  private boolean passedOver;

  ClaimBatch(Lease lease, Instant now, QueueWindows windows, InFlightJobs inFlight) {
    this.lease = lease.id();
    this.now = now;
    this.windows = windows;
    this.inFlight = inFlight;
    clock = lease.clock();
  }

  /** The transaction's time. */
  public Instant now() {
    return now;
  }

  /** Gives the job to store: claimed, if it is due soon and no waiting job is due before it. */
  public LiveJob offerNew(LiveJob job) {
    return offer(job, !job.job().ordered(), 0);
  }

  /** As {@link #offerNew}, for a job that has just failed. */
  public LiveJob offerRetry(LiveJob job) {
    return offer(job, job.job().payload() != null, PATIENCE_MILLIS);
  }

  private LiveJob offer(LiveJob job, boolean eligible, long patience) {
    long dueAt = job.progress().dueAt();
    String queue = job.job().lane().queue();
    QueueWindow window = windows.of(queue);
    if (window == null || dueAt > now.toEpochMilli() + HORIZON_MILLIS) {
      passedOver |= window == null;
      return job;
    }
    TypeWindow type = window.type(job.progress().lane());
    if (!eligible
        || lease == null
        || !window.isFree()
        || !type.admits(dueAt, now.toEpochMilli(), patience)
        || freeBytes(queue) <= 0) {
      type.waiting(dueAt);
      passedOver = true;
      return job;
    }
    LiveJob taken = job.with(job.progress().claimedBy(lease));
    add(taken, window, 0);
    return taken;
  }

  /** Takes a job whose claim has been written, to be published no sooner than this. */
  void add(LiveJob job, QueueWindow window, long notBeforeMicros) {
    window.type(job.progress().lane()).claimed(job.progress().size(), now.toEpochMilli());
    long release = Math.max(window.releaseMicros(job.progress().dueAt()), notBeforeMicros);
    add(new InFlightJob(job, release, false, clock));
  }

  /** Takes a job from a scheduler that has stopped, and that may have published it. */
  void inherit(LiveJob job) {
    add(new InFlightJob(job, job.progress().dueAt() * 1000, true, clock));
  }

  private void add(InFlightJob job) {
    claimed.add(job);
    int size = job.job().progress().size();
    bytes += size;
    bytesOf(job.job().job().lane().queue())[0] += size;
  }

  /** A queue may have half of what the others leave, so that it never crowds them out. */
  long freeBytes(String queue) {
    long own = inFlight.bytesOf(queue) + bytesOf(queue)[0];
    return (freeBytes() + own) / 2 - own;
  }

  long freeBytes() {
    return inFlight.freeBytes() - bytes;
  }

  /** Null while this scheduler may not claim. */
  @Nullable Integer lease() {
    return lease;
  }

  List<InFlightJob> claimed() {
    return claimed;
  }

  /** Notes that a job that is due soon was left to the claimer. */
  void passOver() {
    passedOver = true;
  }

  boolean passedOver() {
    return passedOver;
  }

  private long[] bytesOf(String queue) {
    return bytesOfQueues.computeIfAbsent(queue, _ -> new long[1]);
  }
}
