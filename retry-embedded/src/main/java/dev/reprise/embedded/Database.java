package dev.reprise.embedded;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** How to reach one Postgres database. */
public record Database(String url, String user, String password) {

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  public void execute(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql + " failed: " + e.getMessage(), e);
    }
  }

  public String name() {
    return url.replaceFirst(".*//[^/]*/([^?]*).*", "$1");
  }

  /** Creates an empty database on the same server. */
  public Database createSibling(String name) {
    return create(name, "");
  }

  /** As the other {@code createSibling}, with an encoding such as {@code LATIN1}. */
  public Database createSibling(String name, String encoding) {
    return create(name, " template template0 locale_provider libc locale 'C' encoding " + encoding);
  }

  private Database create(String name, String options) {
    if (!name.matches("[a-z_][a-z0-9_]*")) {
      throw new IllegalArgumentException("Not a plain database name: " + name);
    }
    execute("create database " + name + options);
    return new Database(url.replaceFirst("(//[^/]*/)[^?]*", "$1" + name), user, password);
  }

  public Map<String, String> springProperties() {
    return Map.of(
        "spring.datasource.url", url,
        "spring.datasource.username", user,
        "spring.datasource.password", password);
  }

  @Override
  public String toString() {
    return url;
  }
}
