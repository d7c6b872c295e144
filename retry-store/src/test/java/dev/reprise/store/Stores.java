package dev.reprise.store;

import java.util.Map;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The store's beans, as a service has them. */
final class Stores {
  @EnableAutoConfiguration
  static final class Service {}

  private Stores() {}

  static ConfigurableApplicationContext start(
      dev.reprise.embedded.Database database, String... arguments) {
    return new SpringApplicationBuilder(Service.class, StoreConfiguration.class)
        .web(WebApplicationType.NONE)
        .properties(Map.copyOf(database.springProperties()))
        .properties(StoreConfiguration.QUIET_LOGGERS)
        .run(arguments);
  }
}
