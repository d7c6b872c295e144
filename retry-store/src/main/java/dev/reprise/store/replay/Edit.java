package dev.reprise.store.replay;

import dev.reprise.policy.PolicyText;
import dev.reprise.store.action.JobActionLog;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to change in a job as it is replayed. What is null or empty stays as it is.
 *
 * @param fields changes the value in part
 * @param headers replaces all headers
 * @param removeHeaders the names of headers to take off
 * @param setHeaders headers that replace those of the same names, or are added
 * @param policyName a named policy that replaces the job's
 * @param policy fields that override the named policy, or else the job's
 */
public record Edit(
    @Nullable Value value,
    @Nullable FieldEdit fields,
    @Nullable List<Header> headers,
    List<String> removeHeaders,
    List<Header> setHeaders,
    @Nullable String policyName,
    PolicyText policy) {
  public static final Edit NONE =
      new Edit(null, null, null, List.of(), List.of(), null, PolicyText.NONE);

  /** A new value, which may be Kafka's null. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Value(byte @Nullable [] bytes) {}

  /** What a replay with this edit is called in a job's timeline. */
  public JobActionLog.Kind kind() {
    return equals(NONE) ? JobActionLog.Kind.REPLAYED : JobActionLog.Kind.EDITED_AND_REPLAYED;
  }

  /** The payload with this value, and its headers edited. */
  Payload applyTo(Payload payload, byte @Nullable [] newValue) {
    List<Header> edited = new ArrayList<>(Objects.requireNonNullElse(headers, payload.headers()));
    removeHeaders.forEach(name -> edited.removeIf(header -> isNamed(header, name)));
    setHeaders.forEach(set -> edited.removeIf(header -> isNamed(header, set.name())));
    edited.addAll(setHeaders);
    return new Payload(payload.key(), newValue, edited);
  }

  /** Case and spaces make no difference in our own headers' names, as at intake. */
  private static boolean isNamed(Header header, String name) {
    return JobRequest.isReserved(name)
        ? header.name().strip().equalsIgnoreCase(name.strip())
        : header.name().equals(name);
  }
}
