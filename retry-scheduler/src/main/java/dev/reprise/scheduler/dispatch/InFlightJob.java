package dev.reprise.scheduler.dispatch;

import dev.reprise.store.dispatch.Publications;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.wire.internal.ServiceClock;
import java.time.Duration;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A job that this scheduler has claimed, from then until its outcome or its mark. */
final class InFlightJob implements Delayed {
  /** Kafka's latest error, and the time of its first. */
  private record Refusal(Exception error, long sinceMicros) {}

  private final ServiceClock clock;
  private volatile LiveJob job;
  private volatile boolean again;
  private volatile long releaseMicros;
  private volatile Publications.@Nullable Mark mark;
  private volatile long heardMicros;
  private volatile @Nullable Refusal refusal;
  private volatile boolean over;

  InFlightJob(LiveJob job, long releaseMicros, boolean again, ServiceClock clock) {
    this.again = again;
    this.job = job;
    this.releaseMicros = releaseMicros;
    this.clock = clock;
  }

  LiveJob job() {
    return job;
  }

  void update(Progress progress) {
    job = job.with(progress);
    heardMicros = clock.micros();
  }

  /** Whether its ticket may be in Kafka already. */
  boolean isAgain() {
    return again;
  }

  /** Notes a send that failed, perhaps after the broker had stored it. */
  void mayHaveArrived() {
    again = true;
  }

  /** The job must be out of the timer, which is sorted by this time. */
  void postpone(Duration wait) {
    releaseMicros = clock.micros() + wait.toNanos() / 1000;
  }

  void refused(Exception error) {
    Refusal last = refusal;
    refusal = new Refusal(error, last == null ? clock.micros() : last.sinceMicros());
  }

  /** Why Kafka does not take it, if that has been so since before this time. */
  @Nullable Exception refusedBefore(long micros) {
    Refusal last = refusal;
    return last != null && mark == null && last.sinceMicros() < micros ? last.error() : null;
  }

  void published(Publications.Mark place) {
    heardMicros = clock.micros();
    mark = place;
  }

  /** Its place in Kafka, if nothing has been heard of it since this time. */
  Publications.@Nullable Mark markBefore(long micros) {
    Publications.Mark place = mark;
    return place != null && heardMicros < micros ? place : null;
  }

  void end() {
    over = true;
  }

  boolean isOver() {
    return over;
  }

  @Override
  public long getDelay(TimeUnit unit) {
    return unit.convert(releaseMicros - clock.micros(), TimeUnit.MICROSECONDS);
  }

  @Override
  public int compareTo(Delayed other) {
    return Long.compare(releaseMicros, ((InFlightJob) other).releaseMicros);
  }
}
