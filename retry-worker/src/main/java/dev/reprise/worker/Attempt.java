package dev.reprise.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.JsonHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One run of one job, as its handler sees it. */
public final class Attempt {
  private final Dispatch job;

  public Attempt(Dispatch job) {
    this.job = job;
  }

  public String queue() {
    return job.queue();
  }

  public String type() {
    return job.type();
  }

  /** The job's id, unique within its queue. */
  public String id() {
    return job.id();
  }

  /** Counts from 1 through the job's whole history. The producer's own failure is usually 1. */
  public int number() {
    return job.attempt();
  }

  /** Whether the policy's count allows no attempt after this one. */
  public boolean isLast() {
    return job.maxAttempts() != null && job.attempt() >= job.maxAttempts();
  }

  /** A UUID that is the same for every attempt and replay of this job, and differs among jobs. */
  public String idempotencyKey() {
    return UUID.nameUUIDFromBytes((queue() + "/" + id()).getBytes(UTF_8)).toString();
  }

  public Instant dueAt() {
    return Instant.ofEpochMilli(job.dueAt());
  }

  /** The time after which no attempt starts. */
  public Optional<Instant> deadline() {
    return Optional.ofNullable(job.deadline()).map(Instant::ofEpochMilli);
  }

  /** How long this attempt may run. Then its thread is interrupted, or its future cancelled. */
  public Duration timeout() {
    return Duration.ofMillis(job.timeoutMillis());
  }

  /** Where the job's record was first consumed, if the producer said. */
  public Optional<Origin> origin() {
    return Optional.ofNullable(job.origin());
  }

  /** Whether a follow-on job takes this attempt's result as its value. */
  public boolean passesResult() {
    return job.passResult();
  }

  /** The key, value and headers exactly as the producer gave them. */
  public Payload payload() {
    return job.payload();
  }

  public byte @Nullable [] key() {
    return job.payload().key();
  }

  public byte @Nullable [] value() {
    return job.payload().value();
  }

  /**
   * The last header with this name, in any letter case, as text. Text that Spring's header mapper
   * wrote as a JSON string comes without its quotes.
   */
  public Optional<String> header(String name) {
    for (Header header : JsonHeaders.decoded(job.payload().headers()).reversed()) {
      if (header.name().equalsIgnoreCase(name)) {
        return Optional.ofNullable(header.text());
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return "attempt " + number() + " of job " + id() + " in queue " + queue();
  }
}
