package dev.reprise.api;

import dev.reprise.config.KnownKeys;
import dev.reprise.store.StoreConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Import;

/** Runs the API as a service of its own. */
@EnableAutoConfiguration
@Import(ApiConfiguration.class)
public class ApiApplication {
  public static void main(String[] args) {
    new SpringApplicationBuilder(ApiApplication.class)
        .initializers(KnownKeys::checkService)
        .properties(StoreConfiguration.QUIET_LOGGERS)
        .run(args);
  }
}
