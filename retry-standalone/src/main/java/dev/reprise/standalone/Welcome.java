package dev.reprise.standalone;

import static java.util.Objects.requireNonNull;

import dev.reprise.wire.internal.Topics;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/** Tells the person where things are, and what to try next. */
final class Welcome {
  static final String READY = "Reprise is ready";

  private final ConfigurableApplicationContext context;
  private final Environment settings;
  private final LocalServers servers;
  private final boolean demo;

  Welcome(ConfigurableApplicationContext context, LocalServers servers, boolean demo) {
    this.context = context;
    this.settings = context.getEnvironment();
    this.servers = servers;
    this.demo = demo;
  }

  /** Meanwhile the services say what they are waiting for, if a real server is down. */
  void printWhenReady() {
    HealthEndpoint health = context.getBean(HealthEndpoint.class);
    while (context.isActive()) {
      if (Status.UP.equals(requireNonNull(health.healthForPath("readiness")).getStatus())) {
        System.out.print(text());
        return;
      }
      LockSupport.parkNanos(100_000_000);
    }
  }

  private String text() {
    String base = "http://127.0.0.1:" + settings.getProperty("local.server.port");
    String brokers =
        String.join(
            ",",
            Binder.get(settings).bind(LocalServers.BROKERS, Bindable.listOf(String.class)).get());
    Topics topics = new Topics(settings.resolvePlaceholders(Topics.PREFIX_PROPERTY));
    // A token that the person supplied is theirs to keep off the screen.
    boolean generated = servers.hasGeneratedToken();
    return """
    %s. Ctrl-C stops it.
      Console   %s/console/sign-in%s
      Kafka     %s%s
      Postgres  %s
      Log       %s

    Publish a failed job, then read its history:
      echo '{"order":42}' | kcat -P -b %s -t %s -H reprise-type=webhook -H reprise-id=order-42-paid
      curl -H "Authorization: Bearer %s" %s/v1/queues/default/jobs/order-42-paid/attempts
    %s
    """
        .formatted(
            READY,
            base,
            generated ? "#token=" + settings.getProperty(LocalServers.TOKEN) : "",
            brokers,
            servers.hasEmbeddedKafka() ? " (embedded)" : "",
            servers.hasEmbeddedPostgres() ? "embedded" : "as in spring.datasource.url",
            servers.folder().log(),
            shellWord(brokers),
            topics.jobs(),
            generated
                ? "$(cat " + shellWord(servers.folder().token().toString()) + ")"
                : "$REPRISE_API_TOKEN",
            base,
            demo
                ? "The demo's webhook fails twice for each job, then succeeds."
                : "A job waits until its type has a handler: see --config and docs/workers.md.");
  }

  private static String shellWord(String text) {
    return text.matches("[\\w./:,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
