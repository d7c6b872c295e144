package dev.reprise.worker.internal.listener;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.reprise.client.FailedJob;
import dev.reprise.client.Reprise;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.internal.Outage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** One consumer's jobs that Kafka has yet to acknowledge. Each is sent again until it has. */
final class PendingJobs implements AutoCloseable {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** The producer would keep trying for minutes before it admitted to a failure. */
  private static final Duration OVERDUE = Duration.ofSeconds(10);

  private final Reprise reprise;
  private final HandoverStatus status;
  private final Outage outage = new Outage("Handing a failed record to Reprise");
  private final Deque<Entry> entries = new ArrayDeque<>();

  private static final class Entry {
    final Supplier<FailedJob> job;
    final Function<Throwable, FailedJob> ifTooLarge;

    /** Set for one send, of the smaller job. If that fails too, size was not the trouble. */
    @Nullable Throwable tooLarge;

    boolean failedBefore;
    @Nullable CompletableFuture<Void> sent;
    long sentAt;

    Entry(Supplier<FailedJob> job, Function<Throwable, FailedJob> ifTooLarge) {
      this.job = job;
      this.ifTooLarge = ifTooLarge;
    }
  }

  PendingJobs(Reprise reprise, HandoverStatus status) {
    this.reprise = reprise;
    this.status = status;
  }

  /** The second job is sent in place of the first, should that be refused for its size. */
  void add(Supplier<FailedJob> job, Function<Throwable, FailedJob> ifTooLarge) {
    status.add(this);
    Entry last = entries.peekLast();
    var entry = new Entry(job, ifTooLarge);
    entries.add(entry);
    // A send that fails may block for a minute first, so the rest wait for it to succeed.
    if (last == null || (last.sent != null && !last.sent.isCompletedExceptionally())) {
      var _ = send(entry);
    }
  }

  /** Whether all are acknowledged, having waited about this long at most. */
  boolean awaitAcknowledged(Duration patience) {
    long end = System.nanoTime() + patience.toNanos();
    for (Entry entry; (entry = entries.peek()) != null; ) {
      try {
        (entry.sent == null ? send(entry) : entry.sent).get(end - System.nanoTime(), NANOSECONDS);
        outage.succeeded();
        entries.remove();
      } catch (ExecutionException e) {
        entry.sent = null;
        entry.tooLarge = entry.tooLarge == null && isTooLarge(entry, e) ? e.getCause() : null;
        entry.failedBefore = true;
        if (entry.tooLarge == null) {
          outage.failed(e);
          LockSupport.parkNanos(PAUSE_NANOS);
          return false;
        }
      } catch (TimeoutException _) {
        if (System.nanoTime() - entry.sentAt > OVERDUE.toNanos() && problem().isEmpty()) {
          outage.failed(
              new TimeoutException(
                  "Kafka has not acknowledged the job in " + OVERDUE.toSeconds() + " s"));
        }
        return false;
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        return false;
      }
    }
    return true;
  }

  Optional<String> problem() {
    return outage.problem();
  }

  private CompletableFuture<Void> send(Entry entry) {
    entry.sentAt = System.nanoTime();
    try {
      reprise.checkPrefix();
      entry.sent =
          reprise.submit(
              entry.tooLarge == null ? entry.job.get() : entry.ifTooLarge.apply(entry.tooLarge));
    } catch (RuntimeException e) {
      entry.sent = CompletableFuture.failedFuture(e);
    }
    return entry.sent;
  }

  private static boolean isTooLarge(Entry entry, ExecutionException failure) {
    return switch (failure.getCause()) {
      case RecordTooLargeException _ -> true;
      // It has more headers than a job may.
      case InvalidFieldException invalid -> invalid.field().equals("headers");
      // How a broker refuses a whole batch for one record beyond max.decompressed.message.bytes. A
      // job that is sent again goes alone.
      case InvalidRecordException _ -> entry.failedBefore;
      case null, default -> false;
    };
  }

  /** Forgets the jobs. Their records are not committed, so they will be read again. */
  @Override
  public void close() {
    status.remove(this);
  }
}
