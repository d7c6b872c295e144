package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.job.Filter;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.action.Gzip;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.Snapshot;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The jobs that a dry run counted. Callers hold it as text, which needs no signature: their own
 * roles are applied whenever it is used, so a forged one does no more than a filter.
 *
 * @param at when it was made; the filter's relative times count back from here
 * @param queues those that its maker could act on; null for all
 * @param deaths for dead jobs: the snapshot that they were counted in
 * @param set for unfinished jobs: the name of their stored list
 */
record Selection(
    Filter filter,
    Instant at,
    @Nullable List<String> queues,
    @Nullable Snapshot deaths,
    @Nullable String set) {
  /** A day is promised. */
  static final Duration LIFETIME = Duration.ofDays(2);

  private static final int MAX_JSON = 1 << 20;

  String encode() {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Gzip.compress(JsonMapper.shared().writeValueAsBytes(this)));
  }

  static Selection decode(String text, Instant now) {
    Selection selection;
    try {
      selection =
          JsonMapper.shared()
              .readValue(
                  Gzip.expand(Base64.getUrlDecoder().decode(text.strip()), MAX_JSON),
                  Selection.class);
    } catch (IllegalArgumentException | UncheckedIOException | JacksonException e) {
      throw malformed();
    }
    if (selection == null || selection.filter == null || selection.at == null) {
      throw malformed();
    }
    if (selection.at.isBefore(now.minus(LIFETIME))) {
      throw expired();
    }
    return selection;
  }

  /** What the caller may act on of it. */
  JobFilter resolve(Caller caller) {
    return filter.resolve(caller, Role.OPERATOR, at).within(queues, deaths);
  }

  static InvalidFieldException expired() {
    return new InvalidFieldException("selection", "has expired; make another dry run");
  }

  private static InvalidFieldException malformed() {
    return new InvalidFieldException("selection", "is not the whole 'selection' of a dry run");
  }
}
