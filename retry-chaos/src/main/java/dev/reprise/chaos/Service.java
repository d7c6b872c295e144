package dev.reprise.chaos;

import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.ServiceClassPath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A scheduler, a worker or the API, in a JVM of its own. */
final class Service implements AutoCloseable {
  enum Kind {
    SCHEDULER,
    WORKER,
    API
  }

  /** Most of these JVMs live for under a minute. One that runs out of its small heap must end. */
  static final List<String> FLAGS =
      Stream.concat(
              JavaProcess.QUICK_START.stream(),
              Stream.of("-Xms128m", "-Xmx384m", "-XX:+ExitOnOutOfMemoryError"))
          .toList();

  final Kind kind;
  final String name;
  final JavaProcess process;
  final Rest rest;
  final Link toKafka = new Link();
  final Link toPostgres = new Link();

  Service(Kind kind, String name, Path folder) {
    this.kind = kind;
    this.name = name;
    int port = Ports.free();
    String token = UUID.randomUUID().toString();
    rest = new Rest(port, token);
    process =
        JavaProcess.ofMain(Launcher.class, folder.resolve(name + ".log"))
            .environment("CLASSPATH", ServiceClassPath.valueOf(kind.name()).value())
            .flags(FLAGS)
            .arguments(kind.name())
            .properties(
                Map.of(
                    "server.address",
                    "127.0.0.1",
                    "server.port",
                    port,
                    "spring.main.banner-mode",
                    "off"));
    if (kind == Kind.API) {
      process.environment("REPRISE_API_TOKEN", token);
    }
  }

  /** From the next start on, shifts the wall clock with Debian's libfaketime. */
  void shiftClock(int minutes) {
    process
        .environment("LD_PRELOAD", "/usr/$LIB/faketime/libfaketime.so.1")
        .environment("FAKETIME", "%+dm".formatted(minutes))
        .environment("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        // Left on, this makes every timed wait in a JVM return at once.
        .environment("FAKETIME_FORCE_MONOTONIC_FIX", "0");
  }

  /** By how many minutes the running process's clock is ahead. */
  long clockError() {
    String offset = process.output().split(Launcher.CLOCK, -1)[1].lines().findFirst().orElseThrow();
    return Math.round((Long.parseLong(offset) - Launcher.clockOffset()) / 60_000.0);
  }

  /** The HTTP status of readiness, or 0 if there is no answer. */
  int readiness() {
    return rest.call("GET", "/actuator/health/readiness", null).status();
  }

  void awaitReady() {
    process.awaitOutput("Started ");
    process.await(name + " to be ready", () -> Rest.answers(readiness() == 200));
  }

  /** Starts the process after it has ended, and waits until it is ready. */
  void revive() {
    process.start();
    awaitReady();
  }

  @Override
  public void close() {
    process.close();
    toKafka.close();
    toPostgres.close();
  }
}
