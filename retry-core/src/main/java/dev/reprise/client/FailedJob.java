package dev.reprise.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.policy.internal.Moment;
import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Work that failed, for {@link Reprise#submit(FailedJob)}. By default it has failed once, takes its
 * queue's policy and gets an id from the service. Each method changes this job and returns it.
 */
public final class FailedJob {
  private final String queue;
  private final String type;
  private final byte @Nullable [] value;
  private final List<Header> headers = new ArrayList<>();
  private final List<String> tags = new ArrayList<>();
  private final List<String> then = new ArrayList<>();
  private byte @Nullable [] key;
  private @Nullable String id;
  private @Nullable String policyName;
  private PolicyText policy = PolicyText.NONE;
  private @Nullable Failure failure;
  private boolean permanent;
  private int attemptsMade = 1;
  private @Nullable Moment notBefore;
  private boolean ordered;
  private @Nullable Origin origin;

  private FailedJob(String queue, String type, byte @Nullable [] value) {
    this.queue = queue;
    this.type = type;
    this.value = value;
  }

  /** A job for the handler of {@code type} among the workers of {@code queue}. */
  public static FailedJob of(String queue, String type, byte @Nullable [] value) {
    return new FailedJob(queue, type, value);
  }

  public static FailedJob of(String queue, String type, String value) {
    return of(queue, type, value.getBytes(UTF_8));
  }

  /** A job with a consumed record's key, value and headers, and its place as the origin. */
  public static FailedJob from(String queue, String type, ConsumerRecord<byte[], byte[]> record) {
    FailedJob job = of(queue, type, record.value()).key(record.key());
    job.headers.addAll(Payload.of(record).headers());
    Long timestamp = record.timestamp() < 0 ? null : record.timestamp();
    return job.origin(
        new Origin(record.topic(), record.partition(), record.offset(), timestamp, null));
  }

  /** Unique within the queue. The same job sent twice under one id is one job. */
  public FailedJob id(String id) {
    this.id = id;
    return this;
  }

  public FailedJob key(byte @Nullable [] key) {
    this.key = key;
    return this;
  }

  public FailedJob key(String key) {
    return key(key.getBytes(UTF_8));
  }

  /** Adds a header of your own. Names may repeat, but may not start with {@code reprise-}. */
  public FailedJob header(String name, byte @Nullable [] value) {
    headers.add(new Header(name, value));
    return this;
  }

  public FailedJob header(String name, String value) {
    return header(name, value.getBytes(UTF_8));
  }

  /** Drops the headers so far that start with {@code reprise-}, for which a job is refused. */
  public FailedJob withoutReservedHeaders() {
    headers.removeIf(header -> JobRequest.isReserved(header.name()));
    return this;
  }

  /** The whole policy. Nothing of the queue's or of a named policy then applies. */
  public FailedJob policy(RetryPolicy policy) {
    return policy(policy.overrides());
  }

  /** Single fields, which override those of the named policy or the queue's. */
  public FailedJob policy(PolicyText fields) {
    this.policy = fields;
    return this;
  }

  /** A policy that is stored in the service under this name. */
  public FailedJob policy(String name) {
    this.policyName = name;
    return this;
  }

  /** Why it failed. The exception's names, message and stack trace become the latest attempt. */
  public FailedJob cause(Throwable error) {
    return cause(Failure.of(error));
  }

  /** Why it failed, as a code such as {@code http-503}. Far cheaper than a stack trace. */
  public FailedJob cause(String name, @Nullable String message) {
    return cause(Failure.named(name, message));
  }

  public FailedJob cause(Failure failure) {
    this.failure = failure;
    return this;
  }

  /** Sends the job straight to the dead jobs, where it can be inspected and replayed. */
  public FailedJob permanent() {
    this.permanent = true;
    return this;
  }

  /** Runs so far, which count against the policy. With 0 the job runs at once. */
  public FailedJob attemptsMade(int attemptsMade) {
    this.attemptsMade = attemptsMade;
    return this;
  }

  /** Replaces the first wait. */
  public FailedJob notBefore(Duration wait) {
    this.notBefore = Moment.after("notBefore", wait);
    return this;
  }

  /** Replaces the first wait. */
  public FailedJob notBefore(Instant time) {
    this.notBefore = Moment.at("notBefore", time);
    return this;
  }

  /** Adds words that the job can be found by. */
  public FailedJob tags(String... tags) {
    Collections.addAll(this.tags, tags);
    return this;
  }

  /** Adds types to run in turn after a success, each given the previous result as its value. */
  public FailedJob then(String... types) {
    Collections.addAll(this.then, types);
    return this;
  }

  /** Runs this job only after the queue's earlier ordered jobs with the same key. */
  public FailedJob ordered() {
    this.ordered = true;
    return this;
  }

  /** Where the record was first consumed. */
  public FailedJob origin(Origin origin) {
    this.origin = origin;
    return this;
  }

  /**
   * The job as it stands, in its wire form.
   *
   * @throws InvalidFieldException naming the first field that cannot be used
   */
  public JobRequest toRequest() {
    Failure cause = failure;
    if (permanent) {
      if (attemptsMade == 0) {
        throw new InvalidFieldException("attemptsMade", "a permanent failure needs at least 1");
      }
      cause = cause == null ? Failure.named(Failure.UNNAMED, null) : cause;
      cause = cause.withVerdict(Failure.Verdict.PERMANENT);
    }
    return new JobRequest(
        queue,
        type,
        id,
        policyName,
        policy,
        cause,
        attemptsMade,
        notBefore,
        tags,
        then,
        ordered,
        origin,
        new Payload(key, value, List.copyOf(headers)));
  }
}
