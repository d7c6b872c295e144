package dev.reprise.scheduler.dispatch;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reprise.scheduler.runtime.KafkaClients;
import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.store.dispatch.Publications;
import dev.reprise.store.job.Job;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Terms;
import dev.reprise.wire.internal.Tier;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Publishes each claimed job at its time, and again until Kafka has acknowledged it. */
@Component
public final class Publisher {
  private static final Duration RETRY = Duration.ofMillis(250);

  /** A first send to a topic often fails, because the producer may wait only briefly for it. */
  private static final long PASSING_REFUSAL_MICROS = 2_000_000;

  /**
   * Queues take turns of this many jobs, so that one job does not wait for another queue's flood.
   */
  private static final int TURN = 200;

  /** A tier topic as one turn finds it. With no partitions it cannot be written. */
  private record Target(String topic, long identity, int partitions, @Nullable Exception error) {}

  private final KafkaClients kafka;
  private final TopicCatalog catalog;
  private final InFlightJobs inFlight;
  private final Lease lease;
  private final OversizedJobs oversized;
  private final DelayQueue<InFlightJob> timer = new DelayQueue<>();

  /** The jobs whose time has come, by queue. For the releasing thread alone. */
  private final Map<String, Deque<InFlightJob>> lines = new HashMap<>();

  /** Each wait for a topic that is away would delay the other topics, so it is not asked again. */
  private final Cache<String, Exception> away =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build();

  private volatile int replyTo;

  Publisher(
      KafkaClients kafka,
      TopicCatalog catalog,
      InFlightJobs inFlight,
      Lease lease,
      OversizedJobs oversized) {
    this.kafka = kafka;
    this.catalog = catalog;
    this.inFlight = inFlight;
    this.lease = lease;
    this.oversized = oversized;
  }

  /**
   * Has workers report to the partition that this scheduler reads, since it has the jobs at hand.
   */
  public void replyTo(int partition) {
    replyTo = partition;
  }

  /** Sends fail on the producer's thread. This brings their errors to the log and to health. */
  public void checkRefusals() {
    long before = lease.clock().micros() - PASSING_REFUSAL_MICROS;
    for (InFlightJob flight : inFlight.all()) {
      Exception error = flight.refusedBefore(before);
      if (error != null) {
        throw new KafkaException(error);
      }
    }
  }

  void schedule(InFlightJob flight) {
    inFlight.add(flight);
    timer.add(flight);
  }

  public void release() {
    List<InFlightJob> due = new ArrayList<>();
    try {
      if (lines.isEmpty()) {
        due.add(timer.take());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return;
    }
    timer.drainTo(due);
    for (InFlightJob flight : due) {
      lines
          .computeIfAbsent(flight.job().job().lane().queue(), queue -> new ArrayDeque<>())
          .add(flight);
    }
    lines.forEach(this::takeTurn);
    lines.values().removeIf(Deque::isEmpty);
  }

  private void takeTurn(String queue, Deque<InFlightJob> line) {
    Map<Tier, Target> targets = new EnumMap<>(Tier.class);
    for (int left = Math.min(TURN, line.size()); left > 0; left--) {
      InFlightJob flight = line.remove();
      if (flight.isOver() || !Objects.equals(flight.job().progress().claim(), lease.id())) {
        // Its outcome has come, or it goes to whoever takes over its lease.
        inFlight.remove(flight);
        continue;
      }
      Tier tier = flight.job().progress().tier();
      Target target = targets.computeIfAbsent(tier, t -> target(kafka.topics().tier(queue, t)));
      if (target.partitions() == 0) {
        postpone(flight, target.error());
        continue;
      }
      Exception error = send(flight, target);
      if (error != null) {
        away.put(target.topic(), error);
        targets.remove(tier);
      }
    }
  }

  private Target target(String topic) {
    // Read before the send: an identity that is out of date leads to a rescue, never to a loss.
    long identity = catalog.identity(topic);
    int partitions = 0;
    Exception error = away.getIfPresent(topic);
    if (identity != 0 && error == null) {
      try {
        partitions = kafka.producer().partitionsFor(topic).size();
      } catch (KafkaException e) {
        error = e;
        away.put(topic, e);
      }
    }
    return new Target(topic, identity, partitions, error);
  }

  /** Gives the error if the producer would not take the record for now. */
  private @Nullable Exception send(InFlightJob flight, Target target) {
    Progress progress = flight.job().progress();
    int partition = Ticket.of(progress).partition(target.partitions());
    var refused = new AtomicReference<Exception>();
    try {
      var _ =
          kafka
              .producer()
              .send(
                  dispatch(flight).toRecord(target.topic(), partition),
                  (place, error) -> {
                    if (error == null) {
                      flight.published(
                          new Publications.Mark(
                              progress, target.identity(), partition, place.offset()));
                    } else if (error instanceof RecordTooLargeException) {
                      oversized.add(flight, error);
                    } else {
                      refused.set(error);
                      flight.mayHaveArrived();
                      postpone(flight, error);
                    }
                  });
    } catch (RuntimeException e) {
      postpone(flight, e);
      return e;
    }
    return refused.get();
  }

  private void postpone(InFlightJob flight, @Nullable Exception error) {
    if (error != null) {
      flight.refused(error);
    }
    flight.postpone(RETRY);
    timer.add(flight);
  }

  private Dispatch dispatch(InFlightJob flight) {
    LiveJob live = flight.job();
    Job job = live.job();
    Progress progress = live.progress();
    OptionalInt allowed = live.policy().maxAttempts();
    return new Dispatch(
        Ticket.of(progress).text(),
        job.lane().queue(),
        job.id(),
        job.lane().type(),
        progress.attempts() + 1,
        allowed.isPresent() ? progress.attemptsBefore() + allowed.getAsInt() : null,
        progress.dueAt(),
        live.policy().timeout().toMillis(),
        progress.deadline(),
        job.origin(),
        !job.then().isEmpty(),
        requireNonNull(job.payload()),
        new Terms(
            replyTo,
            flight.isAgain(),
            job.ordered(),
            progress.suspicion(),
            mayRetrySoon(live) ? requireNonNull(job.policy()).text() : null,
            progress.attemptsBefore()));
  }

  private static boolean mayRetrySoon(LiveJob job) {
    int attempt = job.progress().attempts() + 1 - job.progress().attemptsBefore();
    return attempt < job.policy().maxAttempts().orElse(Integer.MAX_VALUE)
        && job.policy().waitAfter(attempt).minMs() < Terms.LOCAL_RETRY_MILLIS;
  }
}
