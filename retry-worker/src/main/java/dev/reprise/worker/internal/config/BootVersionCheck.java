package dev.reprise.worker.internal.config;

import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Stops an application on Spring Boot 3 before it meets a class that only Boot 4 has. */
final class BootVersionCheck
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  @Override
  public void initialize(ConfigurableApplicationContext context) {
    String version = SpringBootVersion.getVersion();
    if (Integer.parseInt(version.substring(0, version.indexOf('.'))) < 4) {
      var refusal =
          new IllegalStateException(
              "Reprise needs Spring Boot 4.0 or later, and this application has " + version + ".");
      // The frames are all Spring's, and would bury the sentence.
      refusal.setStackTrace(new StackTraceElement[0]);
      throw refusal;
    }
  }
}
