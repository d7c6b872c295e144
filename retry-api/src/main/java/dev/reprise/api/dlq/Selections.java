package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.job.Filter;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.dlq.DeadJobs;
import dev.reprise.store.search.JobFilter;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Works out which jobs a call means, and words that for the record. */
@Component
final class Selections {
  private static final List<String> CONTENT_FIELDS =
      List.of("q", "key", "keyBase64", "message", "header", "contains", "where");

  /** Reads the dead jobs of a selection, which the filter selects, within one snapshot. */
  interface DeadReader<T> {
    T read(Selection selection, JobFilter filter, Instant now);
  }

  private final Database database;
  private final JsonMapper json;
  private final DeadJobs dead;
  private final Scans scans;

  Selections(Database database, JsonMapper json, DeadJobs dead, Scans scans) {
    this.dead = dead;
    this.database = database;
    this.json = json;
    this.scans = scans;
  }

  /** The dead jobs of a dry run, or else those that match now. */
  Selection dead(Caller caller, @Nullable Filter filter, @Nullable String selection) {
    return of(caller, Among.DEAD, filter, selection, true);
  }

  /** As {@link #dead}, for a caller that counts them. */
  <T> T readDead(
      Caller caller, @Nullable Filter filter, @Nullable String text, DeadReader<T> reader) {
    if (text != null || (filter != null && filter.hasContent())) {
      Selection selection = dead(caller, filter, text);
      return database.read(now -> reader.read(selection, selection.resolve(caller), now));
    }
    return database.read(now -> {
      Selection selection = fresh(caller, Among.DEAD, filter, now);
      // It has this transaction's snapshot, so no death needs testing against it.
      return reader.read(selection, selection.resolve(caller).within(null, null), now);
    });
  }

  /**
   * The jobs of a dry run, or else those that match now, which may take a whole scan.
   *
   * @param needsRoom whether to refuse a scan while too many selections are stored
   */
  Selection of(
      Caller caller,
      Among among,
      @Nullable Filter filter,
      @Nullable String text,
      boolean needsRoom) {
    if (text != null) {
      return given(caller, among, filter, text);
    }
    Selection fresh = fresh(caller, among, filter);
    if (!fresh.needsScan()) {
      return fresh;
    }
    if (needsRoom) {
      scans.requireRoom();
    }
    Selection selection = scans.start(caller, fresh);
    scans.finish(caller, selection);
    return selection;
  }

  /** A selection with no scan yet. */
  Selection fresh(Caller caller, Among among, @Nullable Filter filter) {
    return database.read(now -> fresh(caller, among, filter, now));
  }

  private Selection fresh(Caller caller, Among among, @Nullable Filter filter, Instant now) {
    return new Selection(
        requireNonNullElse(filter, Filter.NONE),
        now,
        caller.scope(among.role, null),
        among,
        among == Among.DEAD ? dead.snapshot() : null,
        null);
  }

  private Selection given(Caller caller, Among among, @Nullable Filter filter, String text) {
    caller.requireSomewhere(among.role);
    if (filter != null && !filter.equals(Filter.NONE)) {
      throw new InvalidFieldException("selection", "cannot be given with a filter");
    }
    Selection selection = decode(caller, text);
    if (selection.among() != among) {
      throw new InvalidFieldException(
          "selection",
          "was made among %s jobs; this call takes one made among %s jobs"
              .formatted(selection.among().label(), among.label()));
    }
    if (selection.needsScan() && selection.scan() == null) {
      throw Selection.malformed();
    }
    if (selection.scan() != null) {
      scans.finished(selection);
    }
    return selection;
  }

  /** Refuses a selection whose filter the caller could not use. */
  Selection decode(Caller caller, String text) {
    caller.requireSomewhere(Role.OPERATOR);
    Selection selection = Selection.decode(text, database.now());
    var _ = selection.candidates(caller);
    return selection;
  }

  /**
   * The filter's fields. Those that quote a job's content are named, but their values hidden, and
   * so are any others given.
   */
  ObjectNode shown(Filter filter, String... alsoHidden) {
    ObjectNode fields = json.valueToTree(filter);
    Stream.concat(CONTENT_FIELDS.stream(), Stream.of(alsoHidden))
        .filter(fields::has)
        .forEach(name -> fields.put(name, "(hidden)"));
    return fields;
  }

  /** The queue that an action with this filter is confined to, for the audit log. */
  static @Nullable String onlyQueue(@Nullable List<String> queues) {
    return queues != null && queues.size() == 1 ? queues.getFirst() : null;
  }
}
