package dev.reprise.api;

import dev.reprise.config.KnownKeys;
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
        // The pool would log each connection that an outage breaks, with a stack trace.
        .properties("logging.level.com.zaxxer.hikari=error")
        .run(args);
  }
}
