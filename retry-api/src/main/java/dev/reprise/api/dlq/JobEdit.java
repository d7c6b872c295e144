package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.HeaderJson;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.replay.Edit;
import dev.reprise.store.replay.FieldEdit;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to change in a job as it is replayed. What is left out or null stays as it is.
 *
 * @param removeValue true to make the value Kafka's null
 * @param setFields CEL expressions by JSON pointer, whose results go in those fields of the value
 * @param removeFields JSON pointers to fields of the value
 * @param headers replaces all headers
 * @param removeHeaders the names of headers to take off
 * @param setHeaders headers that replace those of the same names, or are added
 * @param policy a name replaces the job's policy; fields override it
 */
public record JobEdit(
    @Nullable Bytes value,
    @Nullable Boolean removeValue,
    @Nullable Map<String, String> setFields,
    @Nullable List<String> removeFields,
    @Nullable List<HeaderJson> headers,
    @Nullable List<String> removeHeaders,
    @Nullable List<HeaderJson> setHeaders,
    @Nullable PolicyJson policy) {
  public static final JobEdit NONE = new JobEdit(null, null, null, null, null, null, null, null);

  /** Each is compared with every header of every job. */
  private static final int MAX_CHANGES = 100;

  Edit toEdit() {
    boolean remove = Boolean.TRUE.equals(removeValue);
    if (remove && value != null) {
      throw new InvalidFieldException("removeValue", "cannot be given with a value");
    }
    List<String> removed = requireNonNullElse(removeHeaders, List.of());
    List<HeaderJson> set = requireNonNullElse(setHeaders, List.of());
    JobRequest.checkCount("removeHeaders", removed.size(), MAX_CHANGES);
    JobRequest.checkCount("setHeaders", set.size(), MAX_CHANGES);
    if (removed.stream().anyMatch(name -> name.indexOf('\0') >= 0)) {
      throw new InvalidFieldException("removeHeaders", "cannot hold a NUL");
    }
    FieldEdit fields = fields();
    if (fields != null && (remove || value != null)) {
      throw new InvalidFieldException("value", "cannot be replaced while its fields are edited");
    }
    PolicyJson given = requireNonNullElse(policy, PolicyJson.NONE);
    return new Edit(
        remove || value != null ? new Edit.Value(Bytes.decode("value", value)) : null,
        fields,
        Fields.optional(headers, all -> HeaderJson.decode("headers", all)),
        removed,
        HeaderJson.decode("setHeaders", set),
        Fields.optional(given.name(), Names::policy),
        given.text());
  }

  private @Nullable FieldEdit fields() {
    Map<String, String> set = requireNonNullElse(setFields, Map.of());
    List<String> removed = requireNonNullElse(removeFields, List.of());
    if (set.values().stream().anyMatch(Objects::isNull)) {
      throw new InvalidFieldException(
          "setFields", "takes expressions as strings; to set a field to null, give \"null\"");
    }
    return set.isEmpty() && removed.isEmpty() ? null : new FieldEdit(set, removed);
  }

  /** The parts that are changed, without their content. */
  List<String> parts() {
    List<String> parts = new ArrayList<>();
    if (value != null || Boolean.TRUE.equals(removeValue)) {
      parts.add("value");
    }
    if (fields() != null) {
      parts.add("fields");
    }
    if (headers != null || removeHeaders != null || setHeaders != null) {
      parts.add("headers");
    }
    if (policy != null) {
      parts.add("policy");
    }
    return parts;
  }
}
