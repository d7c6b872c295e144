package dev.reprise.store.control;

import dev.reprise.policy.PolicyText;
import dev.reprise.store.Database;
import dev.reprise.store.Rows;
import dev.reprise.store.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Policies that jobs and queues refer to by name. A job takes a copy when it is accepted. */
@Component
public final class NamedPolicies {
  /** A policy with only the fields that it was given. */
  public record Named(String name, PolicyText fields, Instant updatedAt) {}

  private final Sql sql;

  NamedPolicies(Database database) {
    sql = database.statementsOf(NamedPolicies.class);
  }

  public List<Named> page(String after, int limit) {
    return sql.named("page")
        .param("after", after)
        .param("limit", limit)
        .query(NamedPolicies::read)
        .list();
  }

  public Optional<Named> find(String name) {
    return sql.named("find").param("name", name).query(NamedPolicies::read).optional();
  }

  /** Gives true if the name is new. */
  public boolean put(String name, PolicyText fields) {
    return sql.named("put")
        .param("name", name)
        .param("spec", fields.encode())
        .query(Boolean.class)
        .single();
  }

  /** Holds the policy until the transaction ends. Gives false if there is none. */
  public boolean lock(String name) {
    return sql.named("lock").param("name", name).query(Boolean.class).optional().isPresent();
  }

  /** The queues that have it as their default. */
  public List<String> users(String name) {
    return sql.named("users").param("name", name).query((row, _) -> row.getString(1)).list();
  }

  /** The running and paused replays that give it to their jobs. */
  public List<Long> replays(String name) {
    return sql.named("replays").param("name", name).query((row, _) -> row.getLong(1)).list();
  }

  public void delete(String name) {
    sql.named("delete").param("name", name).update();
  }

  private static Named read(ResultSet row, int number) throws SQLException {
    return new Named(
        row.getString("name"),
        PolicyText.decode(row.getString("spec")),
        Rows.instant(row, "updated_at"));
  }
}
