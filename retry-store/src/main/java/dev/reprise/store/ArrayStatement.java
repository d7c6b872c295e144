package dev.reprise.store;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A statement for many rows, which it takes as one array for each column, to {@code unnest}. */
public final class ArrayStatement<T> {
  private final JdbcClient.StatementSpec statement;
  private final List<T> rows;

  ArrayStatement(JdbcClient.StatementSpec statement, List<T> rows) {
    this.statement = statement;
    this.rows = rows;
  }

  public ArrayStatement<T> longs(String name, Function<T, @Nullable Long> column) {
    return column(name, new Long[rows.size()], column);
  }

  public ArrayStatement<T> ints(String name, Function<T, @Nullable Integer> column) {
    return column(name, new Integer[rows.size()], column);
  }

  public ArrayStatement<T> flags(String name, Predicate<T> column) {
    return column(name, new Boolean[rows.size()], column::test);
  }

  public ArrayStatement<T> texts(String name, Function<T, @Nullable String> column) {
    return column(name, new String[rows.size()], column);
  }

  public ArrayStatement<T> bytes(String name, Function<T, byte @Nullable []> column) {
    return column(name, new byte[rows.size()][], column);
  }

  /** A value that is the same for all rows. */
  public ArrayStatement<T> param(String name, @Nullable Object value) {
    statement.param(name, value);
    return this;
  }

  /** Runs the statement, unless there are no rows, and gives the number that it changed. */
  public int update() {
    return rows.isEmpty() ? 0 : statement.update();
  }

  /** Runs the query, unless there are no rows. */
  public <R> List<R> query(org.springframework.jdbc.core.RowMapper<R> mapper) {
    return rows.isEmpty() ? List.of() : statement.query(mapper).list();
  }

  private <V> ArrayStatement<T> column(
      String name, @Nullable V[] values, Function<T, @Nullable V> column) {
    int i = 0;
    for (T row : rows) {
      values[i++] = column.apply(row);
    }
    return param(name, values);
  }
}
