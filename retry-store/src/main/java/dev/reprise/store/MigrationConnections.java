package dev.reprise.store;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * The pool's connections with no limits on time, neither ours nor the server's. Closing this has
 * the pool replace them.
 */
final class MigrationConnections extends DelegatingDataSource implements AutoCloseable {
  private final HikariDataSource pool;

  MigrationConnections(HikariDataSource pool) {
    super(pool);
    this.pool = pool;
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection connection = pool.getConnection();
    try (Statement statement = connection.createStatement()) {
      statement.execute(new Sql(pool, Schema.class).text("lift-time-limits"));
      connection.setNetworkTimeout(Runnable::run, 0);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void close() {
    pool.getHikariPoolMXBean().softEvictConnections();
  }
}
