package dev.reprise.store;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.stereotype.Component;

/** The pool's settings that the promises rest on, which no configuration replaces. */
@Component
final class PoolSettings implements BeanPostProcessor {
  private static final String READ_ONLY_TRANSACTION = "25006";

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof HikariDataSource pool) {
      pool.setConnectionInitSql(
          new Sql(pool, PoolSettings.class).text("session")
              + requireNonNullElse(pool.getConnectionInitSql(), ""));
      pool.setExceptionOverride(new AfterSwitchover(pool));
    }
    return bean;
  }

  /** Connections to a demoted server stay open and pass the pool's checks, but refuse writes. */
  private record AfterSwitchover(HikariDataSource pool) implements SQLExceptionOverride {
    @java.lang.Override
    public SQLExceptionOverride.Override adjudicate(SQLException error) {
      if (READ_ONLY_TRANSACTION.equals(error.getSQLState())) {
        pool.getHikariPoolMXBean().softEvictConnections();
      }
      return SQLExceptionOverride.Override.CONTINUE_EVICT;
    }
  }
}
