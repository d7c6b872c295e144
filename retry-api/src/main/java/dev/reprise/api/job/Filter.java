package dev.reprise.api.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.limit.Search;
import dev.reprise.policy.DeathReason;
import dev.reprise.policy.Failure;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.internal.Moment;
import dev.reprise.store.job.Cause;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.SearchTerm;
import dev.reprise.wire.internal.Names;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a call means, as query parameters or in JSON. A blank field is refused, so that an
 * unset variable in a script cannot widen a selection.
 *
 * @param q a job's id, key, tag or trace id
 * @param error the last error's full or simple name, with {@code *} as a wildcard
 * @param message a part of the last error's message
 * @param from an instant, or a duration before now; inclusive
 * @param to like {@code from}, but exclusive
 * @param group the id of a group of deaths
 * @param key the job's key as text
 * @param keyBase64 the job's key, if it is not text
 * @param replay the id of a bulk replay that has replayed the job
 * @param header {@code NAME:VALUE}, or {@code NAME} alone for presence
 * @param contains text in the decoded value
 * @param where a CEL expression over the value, the key and the headers
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Search
public record Filter(
    @Nullable String q,
    @Nullable String queue,
    @Nullable String type,
    @Nullable String id,
    @Nullable String state,
    @Nullable String reason,
    @Nullable String error,
    @Nullable String message,
    @Nullable String tag,
    @Nullable String from,
    @Nullable String to,
    @Nullable String group,
    @Nullable String key,
    @Nullable String keyBase64,
    @Nullable String replay,
    @Nullable String header,
    @Nullable String contains,
    @Nullable String where) {
  private static final int MAX_TERM = 1024;

  public static final Filter NONE =
      new Filter(
          null, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
          null, null, null);

  /** Whether it has fields that only a {@link ContentSearch} can apply. */
  public boolean hasContent() {
    return header != null || contains != null || where != null;
  }

  /**
   * Checks the caller and the fields, and narrows the filter to the queues for which the caller has
   * the role. Searching by key, message or content would reveal them, so that takes an operator.
   * The result leaves the content to be tested.
   */
  public JobFilter resolve(Caller caller, Role role, Instant now) {
    boolean revealing = message != null || key != null || keyBase64 != null || hasContent();
    var filter =
        new JobFilter(
            caller.scope(revealing && role == Role.VIEWER ? Role.OPERATOR : role, queue),
            Fields.optional(
                q,
                term ->
                    new SearchTerm(
                        text("q", term, MAX_TERM),
                        caller.maySomewhere(Role.OPERATOR)
                            ? caller.scope(Role.OPERATOR, null)
                            : List.of())),
            Fields.optional(type, Names::type),
            Fields.optional(id, Names::id),
            Fields.optional(state, Filter::parseState),
            Fields.optional(reason, Filter::parseReason),
            Fields.optional(error, name -> text("error", name, Failure.MAX_NAME)),
            Fields.optional(message, part -> text("message", part, Failure.MAX_MESSAGE)),
            Fields.optional(tag, name -> text("tag", name, Failure.MAX_NAME)),
            Fields.optional(from, time -> instant("from", time, now)),
            Fields.optional(to, time -> instant("to", time, now)),
            Fields.optional(group, Cause::parse),
            key == null && keyBase64 == null ? null : new Bytes(key, keyBase64).decode("key"),
            Fields.optional(replay, Filter::parseReplay),
            null,
            null);
    if (filter.from() != null && filter.to() != null && filter.from().isAfter(filter.to())) {
      throw new InvalidFieldException("from", "is later than to");
    }
    return filter;
  }

  /** Pages show a reason as words, and people type what they see. */
  private static DeathReason parseReason(String text) {
    return DeathReason.ofLabel(text.strip().replaceAll("[ _]+", "-"));
  }

  private static long parseReplay(String text) {
    if (!text.strip().matches("[0-9]{1,18}")) {
      throw InvalidFieldException.of("replay", text, "is not the number of a replay");
    }
    return Long.parseLong(text.strip());
  }

  private static String parseState(String text) {
    String state = text.strip().toLowerCase(Locale.ROOT);
    if (!JobFilter.STATES.contains(state)) {
      throw InvalidFieldException.of(
          "state", text, "is not one of " + String.join(", ", JobFilter.STATES));
    }
    return state;
  }

  private static String text(String field, String text, int limit) {
    if (text.isBlank() || text.length() > limit || text.indexOf('\0') >= 0) {
      throw new InvalidFieldException(field, "must be 1 to " + limit + " characters, with no NUL");
    }
    return text.strip();
  }

  private static Instant instant(String field, String text, Instant now) {
    // In a query, an offset's plus sign arrives as a space unless it was encoded.
    Moment moment =
        Moment.parse(
            field, text.strip().replaceFirst("(?<=:\\d\\d|\\.\\d{1,9}) (?=\\d\\d:\\d\\d$)", "+"));
    return moment instanceof Moment.After ago ? now.minus(ago.duration()) : moment.from(now);
  }
}
