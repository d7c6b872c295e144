package dev.reprise.bench;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One workload from fresh servers to its report. Contenders take turns round by round, so that a
 * machine whose speed drifts treats them alike.
 */
final class Contest {
  private record Entrant(String name, Setup setup, ContenderJvm jvm) {}

  private final Workload workload;
  private final Plan plan;
  private final Bench options;
  private final Path output;
  private final List<String> names;
  private final List<Entrant> entrants = new ArrayList<>();

  Contest(Workload workload, Bench options) {
    this.workload = workload;
    this.plan = workload.plan();
    this.options = options;
    this.output = options.output.resolve(plan.name()).toAbsolutePath();
    this.names = options.only.isEmpty() ? plan.contenders() : options.only;
    if (!plan.contenders().containsAll(names)) {
      throw new IllegalArgumentException(plan.name() + " has the contenders " + plan.contenders());
    }
  }

  void run() throws IOException {
    printHeading();
    Folders.delete(output);
    Files.createDirectories(output);
    Results results = new Results(names);
    // Beside the logs, not in the temporary folder, which may be held in memory.
    try (Servers servers = new Servers(output.resolve("servers"), workload.brokerSettings())) {
      try {
        for (String name : names) {
          entrants.add(enter(name, servers));
        }
        entrants.forEach(entrant -> entrant.jvm().awaitReady());
        runRounds(servers, results);
      } finally {
        entrants.forEach(entrant -> entrant.jvm().close());
      }
      if (options.statements) {
        entrants.stream()
            .filter(entrant -> Plan.isOurs(entrant.name()))
            .forEach(entrant -> TopStatements.print(entrant.setup()));
      }
    }
    results.print(System.out, plan.headline());
    workload.remarks(results).forEach(System.out::println);
    double ratio = workload.ratio(results);
    if (!Double.isNaN(ratio)) {
      System.out.printf(Locale.ROOT, "ratio=%.2f%n", ratio);
    }
  }

  private void printHeading() {
    System.out.printf("%s: %s%n", plan.name(), plan.summary());
    System.out.printf(
        "%d cores, Java %s, scale %s; logs in %s%n",
        Runtime.getRuntime().availableProcessors(), Runtime.version(), options.scale, output);
  }

  private Entrant enter(String name, Servers servers) throws IOException {
    Database database = servers.postgres().createSibling(identifier(name));
    Setup setup =
        new Setup(
            servers.kafka(), database, name, options.scale, options.duration, options.overrides);
    String heap = Plan.isOurs(name) ? plan.heap() : Plan.USUAL_HEAP;
    List<String> flags = new ArrayList<>(List.of("-Xms" + heap, "-Xmx" + heap));
    flags.addAll(options.jvmFlags);
    return new Entrant(name, setup, new ContenderJvm(plan.name(), name, setup, flags, output));
  }

  private void runRounds(Servers servers, Results results) throws IOException {
    for (int round = 1; round <= requireNonNullElse(options.warmUps, plan.warmUps()); round++) {
      for (Entrant entrant : entrants) {
        printRound("warm-up " + round, entrant, runRound(servers, entrant, true));
      }
    }
    TopStatements.reset(servers.postgres());
    for (int round = 1; round <= requireNonNullElse(options.rounds, plan.rounds()); round++) {
      for (Entrant entrant : entrants) {
        Figures figures = runRound(servers, entrant, false);
        printRound("round " + round, entrant, figures);
        results.add(entrant.name(), figures);
      }
    }
  }

  private Figures runRound(Servers servers, Entrant entrant, boolean warmUp) throws IOException {
    boolean record = options.jfr && !warmUp && Plan.isOurs(entrant.name());
    CpuTime own = CpuTime.of(entrant.jvm().handle());
    CpuTime broker = CpuTime.of(servers.brokerProcess());
    CpuTime postgres = new CpuTime(servers::postgresProcesses);
    Figures figures =
        entrant
            .jvm()
            .round(warmUp, record ? output.resolve(entrant.name() + ".jfr") : null)
            .and("CPU s, contender", own.seconds())
            .and("CPU s, broker", broker.seconds())
            .and("CPU s, Postgres", postgres.seconds());
    // Left to autovacuum, this work would fall into the next contender's round.
    entrant.setup().database().execute("vacuum");
    return figures;
  }

  private void printRound(String round, Entrant entrant, Figures figures) {
    String label = plan.headline().label();
    Double headline = figures.values().get(label);
    String figure = headline == null ? "done" : Results.format(headline) + " " + label;
    System.out.printf("%-10s %-18s %s%n", round, entrant.name(), figure);
    figures.notes().forEach(System.out::println);
  }

  private static String identifier(String contender) {
    return contender.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
  }
}
