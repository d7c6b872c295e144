package dev.reprise.api.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.reprise.api.ApiProperties;
import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.store.Database;
import dev.reprise.store.audit.AuditLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Writes and reads the audit log. */
@Component
public final class Audit {
  /**
   * One action.
   *
   * @param queue null if it was not confined to one
   * @param target the id or name of what it was done to
   */
  public record AuditEntry(
      Instant at,
      String actor,
      String action,
      @Nullable String queue,
      @Nullable String target,
      @JsonRawValue @io.swagger.v3.oas.annotations.media.Schema(implementation = Object.class)
          @Nullable String detail) {}

  private final Database database;
  private final AuditLog log;
  private final JsonMapper json;
  private final Duration retention;

  Audit(Database database, AuditLog log, JsonMapper json, ApiProperties properties) {
    this.database = database;
    this.log = log;
    this.json =
        json.rebuild()
            .changeDefaultPropertyInclusion(
                all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();
    retention = properties.auditRetention();
  }

  /**
   * Adds to the transaction that carries the action out, so that both happen or neither does.
   *
   * @param action such as {@code job.cancel}
   * @param detail is written as JSON, and must hold no value of a job or of its headers
   */
  public void record(
      Caller caller,
      String action,
      @Nullable String queue,
      @Nullable String target,
      @Nullable Object detail) {
    log.append(
        new AuditLog.Action(
            caller.name(),
            action,
            queue,
            target,
            detail == null ? null : json.writeValueAsString(detail)));
  }

  /** Newest first. Those who are limited to queues see the entries of those queues. */
  public Page<AuditEntry> list(Caller caller, @Nullable String queue, Paging paging) {
    List<String> queues = caller.scope(Role.OPERATOR, queue);
    long before = paging.number(Long.MAX_VALUE);
    int limit = paging.size();
    return Page.of(
            database.read(now -> log.page(queues, before, limit + 1)), limit, AuditLog.Entry::id)
        .map(Audit::view);
  }

  /** Deletes the entries that are past their retention. */
  public void expire() {
    log.expire(retention);
  }

  private static AuditEntry view(AuditLog.Entry entry) {
    AuditLog.Action did = entry.action();
    return new AuditEntry(
        entry.at(), did.actor(), did.action(), did.queue(), did.target(), did.detail());
  }
}
