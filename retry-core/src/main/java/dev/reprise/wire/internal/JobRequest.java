package dev.reprise.wire.internal;

import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.policy.internal.Moment;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as a producer asks for it: one record on the intake topic.
 *
 * @param id null to derive one from the record's place
 * @param policy fields that override the named policy, or else the queue's; not yet parsed
 * @param failure why the producer failed; its delays are not carried, {@code notBefore} is
 * @param then the types to run in turn after a success
 * @param payload the user's bytes, without the {@code reprise-} headers
 */
public record JobRequest(
    String queue,
    String type,
    @Nullable String id,
    @Nullable String policyName,
    PolicyText policy,
    @Nullable Failure failure,
    int attemptsMade,
    @Nullable Moment notBefore,
    List<String> tags,
    List<String> then,
    boolean ordered,
    @Nullable Origin origin,
    Payload payload) {

  public static final int MAX_TAGS = 64;
  public static final int MAX_THEN = 64;

  /** The most headers of the user's own on one job. */
  public static final int MAX_HEADERS = 10_000;

  /**
   * Puts names in their stored form.
   *
   * @throws InvalidFieldException naming the first field that cannot be used
   */
  public JobRequest {
    queue = Names.queue(queue);
    type = Names.type(type);
    id = id == null ? null : Names.id(id);
    policyName = policyName == null ? null : Names.policy(policyName);
    if (attemptsMade < 0 || attemptsMade > RetryPolicy.MAX_ATTEMPTS) {
      throw badAttemptsMade(Integer.toString(attemptsMade));
    }
    checkCount("tags", tags.size(), MAX_TAGS);
    checkCount("then", then.size(), MAX_THEN);
    tags = tags.isEmpty() ? List.of() : tags.stream().map(Names::tag).distinct().toList();
    then = then.isEmpty() ? List.of() : then.stream().map(t -> Names.type("then", t)).toList();
  }

  /**
   * Reads a record of the intake topic.
   *
   * @throws InvalidFieldException naming the first header that cannot be understood
   */
  public static JobRequest read(Payload record) {
    return new JobReader(record).read();
  }

  /**
   * What can be kept of a record that {@link #read} refuses: its queue, type and id where those are
   * valid, and the whole record as the payload. Never throws.
   */
  public static JobRequest salvage(Payload record) {
    return new JobReader(record).salvage();
  }

  /**
   * The record for the intake topic.
   *
   * @throws InvalidFieldException if the payload has a reserved header, which would steer the job
   */
  public Payload write() {
    return JobWriter.write(this);
  }

  /**
   * The job that this one's success starts. It has the same key, headers, tags, policy, order and
   * origin, and the result as its value.
   */
  public JobRequest followOn(@Nullable String nextId, byte @Nullable [] result) {
    return new JobRequest(
        queue,
        then.getFirst(),
        nextId,
        policyName,
        policy,
        null,
        0,
        null,
        tags,
        then.subList(1, then.size()),
        ordered,
        origin,
        new Payload(payload.key(), result, payload.headers()));
  }

  public JobRequest withOrigin(@Nullable Origin other) {
    return new JobRequest(
        queue,
        type,
        id,
        policyName,
        policy,
        failure,
        attemptsMade,
        notBefore,
        tags,
        then,
        ordered,
        other,
        payload);
  }

  /** Whether a header's name starts with {@code reprise-}, and so cannot be the user's. */
  public static boolean isReserved(String headerName) {
    return JobHeader.isReserved(headerName);
  }

  /** Throws {@link InvalidFieldException} if a list has more entries than its limit. */
  public static void checkCount(String field, int count, int limit) {
    if (count > limit) {
      throw new InvalidFieldException(field, "has " + count + " entries; the limit is " + limit);
    }
  }

  static InvalidFieldException badAttemptsMade(String text) {
    return InvalidFieldException.of(
        "attemptsMade", text, "is not a whole number from 0 to " + RetryPolicy.MAX_ATTEMPTS);
  }
}
