package dev.reprise.standalone.demo;

import dev.reprise.embedded.StandInRegistry;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;

/** Adds the samples to the application. */
public final class Demo {
  private Demo() {}

  public static void addTo(SpringApplicationBuilder application) {
    var registry = new StandInRegistry();
    application
        .sources(SampleHandlers.class, SampleOrders.class, SampleTraffic.class)
        .initializers(context -> context.getBeanFactory().registerSingleton("registry", registry))
        .properties("reprise.schema-registry.url=" + registry.url())
        .properties("reprise.worker.handlers.webhook.http.url=" + new FlakyServer().url());
  }

  /** Call once the scheduler has made its topics, or the broker would make one of its own. */
  public static void startTraffic(ApplicationContext context) {
    context.getBean(SampleTraffic.class).start();
  }
}
