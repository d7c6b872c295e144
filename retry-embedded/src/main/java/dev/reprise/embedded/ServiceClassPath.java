package dev.reprise.embedded;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * This JVM's class path without the libraries that only the other services have, so that a service
 * configures itself as it does from its own jar.
 */
public enum ServiceClassPath {
  SCHEDULER("retry-worker|retry-api|security|session|thymeleaf|springdoc"),
  WORKER(
      "retry-scheduler|retry-store|retry-content|retry-api|security|session|thymeleaf|springdoc|jdbc|flyway|Hikari"),
  API("retry-scheduler|retry-worker|spring-kafka|spring-boot-kafka");

  private final Pattern foreign;

  ServiceClassPath(String libraries) {
    foreign =
        Pattern.compile(
            "(" + libraries + "|retry-standalone)[^/]*(\\.jar|/target/classes)$|test-classes$");
  }

  /** The value for {@code CLASSPATH}. */
  public String value() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(foreign.asPredicate().negate())
        .collect(joining(File.pathSeparator));
  }
}
