package dev.reprise.wire.internal;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/**
 * The optional part of a {@link Dispatch}. A scheduler that sends it also reads an {@link
 * OutcomeBatch}, and an {@link Outcome}'s {@code attempt}, {@code retryAt} and {@code suspicion}.
 *
 * @param replyTo the partition of the outcomes topic that the sender reads
 * @param again whether the same ticket may have been published before
 * @param ordered whether another job may be waiting for this one's outcome
 * @param suspicion what a worker said when it last returned the job; 0 if none has
 * @param policy as {@code PolicyText} encodes it; present if the worker may run short retries
 *     itself
 * @param attemptsBefore the attempts made before the last replay, which the policy does not count
 */
public record Terms(
    int replyTo,
    boolean again,
    boolean ordered,
    int suspicion,
    @Nullable String policy,
    int attemptsBefore) {

  /** A worker runs a retry itself only if it is due this soon after the dispatch first started. */
  public static final long LOCAL_RETRY_MILLIS = 3000;

  void write(JsonGenerator out) {
    out.writeNumberProperty("replyTo", replyTo);
    if (again) {
      out.writeBooleanProperty("again", true);
    }
    if (ordered) {
      out.writeBooleanProperty("ordered", true);
    }
    if (suspicion > 0) {
      out.writeNumberProperty("suspicion", suspicion);
    }
    Json.optional(out, "policy", policy);
    if (attemptsBefore > 0) {
      out.writeNumberProperty("attemptsBefore", attemptsBefore);
    }
  }

  static Terms read(JsonParser in) {
    int replyTo = 0;
    boolean again = false;
    boolean ordered = false;
    int suspicion = 0;
    String policy = null;
    int attemptsBefore = 0;
    for (String field = Json.first(in); field != null; field = Json.next(in)) {
      switch (field) {
        case "replyTo" -> replyTo = Math.max(0, in.getIntValue());
        case "again" -> again = in.getBooleanValue();
        case "ordered" -> ordered = in.getBooleanValue();
        case "suspicion" -> suspicion = in.getIntValue();
        case "policy" -> policy = Json.string(in);
        case "attemptsBefore" -> attemptsBefore = in.getIntValue();
        default -> in.skipChildren();
      }
    }
    return new Terms(replyTo, again, ordered, suspicion, policy, attemptsBefore);
  }
}
