package dev.reprise.store;

import dev.reprise.content.ContentConfiguration;
import java.util.Map;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;

/** The store's beans, for the scheduler and the API. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@Import(ContentConfiguration.class)
@EnableConfigurationProperties(StoreProperties.class)
@PropertySource("classpath:reprise-store.properties")
public class StoreConfiguration {
  /**
   * For a service's default properties. These loggers would print stack traces while Postgres is
   * away, and each service reports an outage itself.
   */
  public static final Map<String, Object> QUIET_LOGGERS =
      Map.of(
          "logging.level.org.springframework.jdbc.support.JdbcTransactionManager", "off",
          "logging.level.org.springframework.jdbc.support.SQLErrorCodesFactory", "error",
          "logging.level.com.zaxxer.hikari", "error");
}
