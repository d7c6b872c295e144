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
  private final Database database;
  private final JsonMapper json;
  private final DeadJobs dead;

  Selections(Database database, JsonMapper json, DeadJobs dead) {
    this.dead = dead;
    this.database = database;
    this.json = json;
  }

  JobFilter dead(Caller caller, Role role, Filter filter) {
    requireDead(filter);
    return filter.resolve(caller, role, database.now());
  }

  /** The dead jobs of a dry run, or else those that match now. */
  Selection dead(Caller caller, @Nullable Filter filter, @Nullable String selection) {
    return database.read(now -> dead(caller, filter, selection, now));
  }

  /** As the other, within a {@link Database#read}, whose snapshot a new selection then has. */
  Selection dead(Caller caller, @Nullable Filter filter, @Nullable String text, Instant now) {
    caller.requireSomewhere(Role.OPERATOR);
    Selection selection =
        text == null
            ? new Selection(
                requireNonNullElse(filter, Filter.NONE),
                now,
                caller.scope(Role.OPERATOR, null),
                dead.snapshot(),
                null)
            : given(filter, text, now);
    if (selection.deaths() == null) {
      throw new InvalidFieldException(
          "selection", "is of unfinished jobs; this call takes dead ones");
    }
    requireDead(selection.filter());
    return selection;
  }

  static Selection given(@Nullable Filter filter, String text, Instant now) {
    if (filter != null && !filter.equals(Filter.NONE)) {
      throw new InvalidFieldException("selection", "cannot be given with a filter");
    }
    return Selection.decode(text, now);
  }

  private static void requireDead(Filter filter) {
    if (filter.state() != null && !filter.state().strip().equalsIgnoreCase("dead")) {
      throw new InvalidFieldException("state", "can only be dead here; see /v1/jobs for the rest");
    }
  }

  /** The filter's fields. Those that quote a job's content are named, but their values hidden. */
  ObjectNode shown(Filter filter) {
    ObjectNode fields = json.valueToTree(filter);
    Stream.of("q", "key", "keyBase64", "message")
        .filter(fields::has)
        .forEach(name -> fields.put(name, "(hidden)"));
    return fields;
  }

  /** The queue that an action with this filter is confined to, for the audit log. */
  static @Nullable String onlyQueue(@Nullable List<String> queues) {
    return queues != null && queues.size() == 1 ? queues.getFirst() : null;
  }
}
