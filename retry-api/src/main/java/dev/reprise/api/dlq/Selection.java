package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.job.Filter;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.search.JobFilter;
import dev.reprise.store.search.Snapshot;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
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
 * @param scan holds the list of the jobs, where they {@link #needsScan need one}
 */
record Selection(
    Filter filter,
    Instant at,
    @Nullable List<String> queues,
    Among among,
    @Nullable Snapshot deaths,
    @Nullable UUID scan) {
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
    if (selection == null
        || selection.filter == null
        || selection.at == null
        || selection.among == null
        || (selection.among == Among.DEAD) != (selection.deaths != null)) {
      throw malformed();
    }
    if (selection.at.isBefore(now.minus(LIFETIME))) {
      throw expired();
    }
    return selection;
  }

  /**
   * Dead jobs stay as they are, so unless their content counts, a snapshot tells which they were.
   */
  boolean needsScan() {
    return among != Among.DEAD || filter.hasContent();
  }

  Selection withScan(UUID id) {
    return new Selection(filter, at, queues, among, deaths, id);
  }

  Selection withFilter(Filter other) {
    return new Selection(other, at, queues, among, deaths, scan);
  }

  /** What the caller may act on of it. */
  JobFilter resolve(Caller caller) {
    return candidates(caller).foundBy(scan);
  }

  /** The jobs that its scan looks at. */
  JobFilter candidates(Caller caller) {
    return among.narrow(filter.resolve(caller, among.role, at)).within(queues, deaths);
  }

  static InvalidFieldException expired() {
    return new InvalidFieldException("selection", "has expired; make another dry run");
  }

  static InvalidFieldException malformed() {
    return new InvalidFieldException("selection", "is not the whole 'selection' of a dry run");
  }
}
