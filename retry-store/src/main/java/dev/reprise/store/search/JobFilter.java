package dev.reprise.store.search;

import dev.reprise.policy.DeathReason;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Which jobs are meant. A null field rules out none.
 *
 * @param error the last error's full or simple name in any letter case, with {@code *} as a
 *     wildcard
 * @param message a part of the last error's message, in any letter case
 * @param from inclusive
 * @param to exclusive
 * @param replay a bulk replay that has replayed the job
 * @param scan among dead jobs, leaves out those that this scan did not find
 * @param snapshot leaves out the deaths that it did not hold
 */
public record JobFilter(
    @Nullable List<String> queues,
    @Nullable SearchTerm term,
    @Nullable String type,
    @Nullable String id,
    @Nullable String state,
    @Nullable DeathReason reason,
    @Nullable String error,
    @Nullable String message,
    @Nullable String tag,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable Long cause,
    byte @Nullable [] key,
    @Nullable Long replay,
    @Nullable UUID scan,
    @Nullable Snapshot snapshot) {
  public static final List<String> STATES =
      List.of("waiting", "dispatched", "succeeded", "ignored", "cancelled", "dead");

  public static final List<String> UNFINISHED_STATES = List.of("waiting", "dispatched");

  /** As a filter's state, stands for both of {@link #UNFINISHED_STATES}. */
  public static final String UNFINISHED = "unfinished";

  /**
   * Gives the statement one parameter for each field. Times are in milliseconds, and {@code error}
   * and {@code message} are patterns for the SQL function {@code error_matches}.
   */
  public JdbcClient.StatementSpec bind(JdbcClient.StatementSpec statement) {
    return SearchTerm.bind(Snapshot.bind(statement, snapshot), term)
        .param("ofReplay", replay)
        .param("scan", scan)
        .param("scanPage", null)
        .param("states", states().toArray(String[]::new))
        .param("queues", queues == null ? null : queues.toArray(String[]::new))
        .param("type", type)
        .param("id", id)
        .param("state", state)
        .param("reason", reason == null ? null : reason.label())
        .param("error", error == null ? null : literal(error).replace('*', '%'))
        .param("message", message == null ? null : "%" + literal(message) + "%")
        .param("tag", tag)
        .param("from", from == null ? null : from.toEpochMilli())
        .param("to", to == null ? null : to.toEpochMilli())
        .param("cause", cause)
        .param("key", key);
  }

  /** This filter, for jobs in another state. */
  public JobFilter in(String other) {
    return new JobFilter(
        queues, term, type, id, other, reason, error, message, tag, from, to, cause, key, replay,
        scan, snapshot);
  }

  /** This filter, for those of its queues that are among these, and the deaths of a snapshot. */
  public JobFilter within(@Nullable List<String> others, @Nullable Snapshot seen) {
    List<String> both =
        queues == null
            ? others
            : queues.stream().filter(queue -> others == null || others.contains(queue)).toList();
    return new JobFilter(
        both, term, type, id, state, reason, error, message, tag, from, to, cause, key, replay,
        scan, seen);
  }

  /** This filter, for the jobs that a scan found. */
  public JobFilter foundBy(@Nullable UUID other) {
    return new JobFilter(
        queues, term, type, id, state, reason, error, message, tag, from, to, cause, key, replay,
        other, snapshot);
  }

  /** The states that a job may be in. */
  List<String> states() {
    List<String> named =
        state == null ? STATES : state.equals(UNFINISHED) ? UNFINISHED_STATES : List.of(state);
    return reason == null && cause == null ? named : named.stream().filter("dead"::equals).toList();
  }

  private static String literal(String text) {
    return text.replaceAll("[\\\\%_]", "\\\\$0");
  }
}
