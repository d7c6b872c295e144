package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.job.Filter;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.search.JobFilter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Checks the filters of calls on the DLQ, and words them for the record. */
@Component
final class Selections {
  private final Database database;
  private final JsonMapper json;

  Selections(Database database, JsonMapper json) {
    this.database = database;
    this.json = json;
  }

  JobFilter dead(Caller caller, Role role, Filter filter) {
    JobFilter resolved = filter.resolve(caller, role, database.now());
    if (resolved.state() != null && !resolved.state().equals("dead")) {
      throw new InvalidFieldException("state", "can only be dead here; see /v1/jobs for the rest");
    }
    return resolved;
  }

  /** The filter's fields. Those that quote a job's content are named, but their values hidden. */
  ObjectNode shown(Filter filter) {
    ObjectNode fields = json.valueToTree(filter);
    Stream.of("key", "keyBase64", "message")
        .filter(fields::has)
        .forEach(name -> fields.put(name, "(hidden)"));
    return fields;
  }

  /** The queue that an action with this filter is confined to, for the audit log. */
  static @Nullable String onlyQueue(@Nullable List<String> queues) {
    return queues != null && queues.size() == 1 ? queues.getFirst() : null;
  }
}
