package dev.reprise.store.action;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Remembers calls that may be sent again. Write in the transaction that does the call's work. */
@Component
public final class IdempotentCalls {
  /**
   * Names a call.
   *
   * @param fingerprint differs between requests that ask for different things
   */
  public record Key(String actor, String key, String fingerprint) {}

  /**
   * How far a call has come.
   *
   * @param selection the jobs that it first set out to change
   * @param result the id of a replay, or the jobs changed so far
   */
  public record Call(String fingerprint, @Nullable String selection, long result, boolean done) {}

  private final Sql sql;

  IdempotentCalls(Database database) {
    sql = database.statementsOf(IdempotentCalls.class);
  }

  /** Gives false if the key is taken, having waited for any transaction that is taking it. */
  public boolean begin(Key key, @Nullable String selection) {
    return statement("begin", key)
            .param("fingerprint", key.fingerprint())
            .param("selection", selection)
            .update()
        == 1;
  }

  public Optional<Call> find(Key key) {
    return statement("find", key)
        .query((row, _) ->
            new Call(
                row.getString("fingerprint"),
                row.getString("selection"),
                row.getLong("result"),
                row.getBoolean("done")))
        .optional();
  }

  /** Adds to the call's result. */
  public void add(Key key, long result, boolean done) {
    statement("add", key).param("result", result).param("done", done).update();
  }

  public void expire(Duration age) {
    sql.named("expire").param("seconds", age.toSeconds()).update();
  }

  private JdbcClient.StatementSpec statement(String name, Key key) {
    return sql.named(name).param("actor", key.actor()).param("key", key.key());
  }
}
