package dev.reprise.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The statements of one class, from the resource of the same name that ends in {@code .sql}. Each
 * starts with a line {@code -- name: NAME}.
 */
public final class Sql {
  private static final Pattern NAME = Pattern.compile("^-- name: ", Pattern.MULTILINE);

  private final JdbcTemplate template;
  private final JdbcClient jdbc;
  private final Runnable precondition;
  private final Map<String, String> statements = new HashMap<>();

  public Sql(DataSource connections, Class<?> owner) {
    this(connections, owner, () -> {});
  }

  Sql(DataSource connections, Class<?> owner, Runnable precondition) {
    this.precondition = precondition;
    template = new JdbcTemplate(connections);
    jdbc = JdbcClient.create(template);
    try {
      var file = new ClassPathResource(owner.getSimpleName() + ".sql", owner);
      NAME.splitAsStream(file.getContentAsString(UTF_8))
          .skip(1)
          .map(part -> part.split("\\R", 2))
          .forEach(part -> statements.put(part[0].strip(), part[1]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String text(String name) {
    precondition.run();
    return requireNonNull(statements.get(name), name);
  }

  public JdbcClient.StatementSpec named(String name) {
    return jdbc.sql(text(name));
  }

  /** The statement, to be given one array for each column of these rows. */
  public <T> ArrayStatement<T> batch(String name, List<T> rows) {
    return new ArrayStatement<>(named(name), rows);
  }

  /** Runs a binary {@code COPY FROM STDIN}, unless there are no rows. */
  public <T> void copy(String name, List<T> rows, BiConsumer<T, CopyRow> columns) {
    if (rows.isEmpty()) {
      return;
    }
    template.execute((Connection connection) -> {
      CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(text(name));
      try {
        CopyRow.write(copy, rows, columns);
      } catch (RuntimeException | Error e) {
        // The connection would otherwise wait for the end of the data for ever.
        copy.cancelCopy();
        throw e;
      }
      return copy;
    });
  }
}
