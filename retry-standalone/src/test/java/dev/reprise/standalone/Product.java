package dev.reprise.standalone;

import static org.awaitility.Awaitility.await;

import dev.reprise.client.Reprise;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.TestServers;
import dev.reprise.standalone.demo.FlakyServer;
import dev.reprise.wire.internal.Topics;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Scheduler, API and worker in this JVM, on the test servers.
 *
 * <p>{@link #shared} serves every test that needs no settings of its own. Its worker has the queue
 * {@code default} and the type {@code webhook}, which fails twice for each id and then succeeds.
 * Tests keep apart by id and by tag.
 */
public record Product(ConfigurableApplicationContext context, Rest rest, Reprise client)
    implements AutoCloseable {
  public static final String TOKEN = "admin-token-for-product-tests";

  private static final Object STARTING = new Object();

  private static Product shared;

  public static synchronized Product shared() {
    if (shared == null) {
      shared = start(Map.of("reprise.worker.handlers.webhook.http.url", new FlakyServer().url()));
    }
    return shared;
  }

  /** A product of its own, with further settings, and beans such as those with handlers. */
  public static Product start(Map<String, ?> settings, Class<?>... beans) {
    int port = Ports.free();
    Map<String, Object> all = TestServers.properties();
    all.putAll(
        Map.of("server.port", port, "server.shutdown", "immediate", "reprise.api.token", TOKEN));
    all.putAll(settings);
    ConfigurableApplicationContext context;
    // Spring Boot sets up logging for the whole JVM at each start.
    synchronized (STARTING) {
      context = StandaloneApplication.builder().sources(beans).properties(all).run();
    }
    Rest rest = new Rest(port, TOKEN);
    await().atMost(Rest.PATIENCE).until(rest::isReady);
    return new Product(context, rest, context.getBean(Reprise.class));
  }

  public Topics topics() {
    return new Topics(context.getEnvironment().resolvePlaceholders(Topics.PREFIX_PROPERTY));
  }

  /** Opens the console, signed in as an admin. */
  public String consoleLink() {
    return rest.url("/console/sign-in#token=" + TOKEN);
  }

  @Override
  public void close() {
    context.close();
  }
}
