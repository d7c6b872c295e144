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
        // These would log stack traces while Postgres is away. The API reports an outage itself.
        .properties(
            "logging.level.org.springframework.jdbc.support.JdbcTransactionManager=off",
            "logging.level.com.zaxxer.hikari=error",
            "logging.level.org.springframework.jdbc.support.SQLErrorCodesFactory=error")
        .run(args);
  }
}
