package dev.reprise.bench;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One workload from fresh servers to its report. Contenders take turns round by round, so that a
 * machine whose speed drifts treats them alike.
 */
final class Contest {
  private record Entrant(String name, Setup setup, ContenderJvm jvm, List<Double> warmUpScores) {}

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
    if (!plan.contenders().containsAll(names)
        || !plan.contenders().containsAll(options.flagsByContender.keySet())) {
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
        for (Entrant entrant : entrants) {
          entrant.jvm().awaitReady();
        }
        warmUp(servers);
        measure(servers, results);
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
    List<String> flags = JvmFlags.of(name, plan, options);
    Setup setup =
        new Setup(
            servers.kafka(),
            database,
            name,
            options.scale,
            options.duration,
            options.overrides,
            flags,
            output);
    return new Entrant(name, setup, new ContenderJvm(plan.name(), name, setup), new ArrayList<>());
  }

  private void warmUp(Servers servers) throws IOException {
    WarmUp rule = options.warmUps == null ? plan.warmUp() : WarmUp.exactly(options.warmUps);
    for (int round = 0; round < rule.most(); round++) {
      for (Entrant entrant : entrants) {
        List<Double> scores = entrant.warmUpScores();
        if (!rule.isOver(scores, isFarBehind(entrant))) {
          Figures figures = runRound(servers, entrant, true);
          scores.add(plan.headline().score(figures));
          printRound("warm-up " + scores.size(), entrant, figures);
        }
      }
    }
  }

  /**
   * Whether this is a peer that cannot matter to the ratio, in a workload that warms until level.
   */
  private boolean isFarBehind(Entrant entrant) {
    double bestPeer =
        entrants.stream()
            .filter(other -> Plan.isPeer(other.name()))
            .map(peer -> WarmUp.best(peer.warmUpScores()))
            .reduce(0.0, Math::max);
    return plan.warmUp().least() < plan.warmUp().most()
        && Plan.isPeer(entrant.name())
        && WarmUp.isFarBehind(entrant.warmUpScores(), bestPeer);
  }

  private void measure(Servers servers, Results results) throws IOException {
    Map<Path, ProcessHandle> recordings = options.jfr ? recordings() : Map.of();
    for (ProcessHandle jvm : recordings.values()) {
      FlightRecorder.start(jvm);
    }
    TopStatements.reset(servers.postgres());
    for (int round = 1; round <= requireNonNullElse(options.rounds, plan.rounds()); round++) {
      for (Entrant entrant : entrants) {
        if (round == 1 || options.rounds != null || !staysFarBehind(entrant, results)) {
          Figures figures = runRound(servers, entrant, false);
          printRound("round " + round, entrant, figures);
          results.add(entrant.name(), figures);
        }
      }
    }
    for (var recording : recordings.entrySet()) {
      FlightRecorder.stop(recording.getValue(), recording.getKey());
    }
  }

  /** Such a peer's further rounds would take most of the run's time, and change no ratio. */
  private boolean staysFarBehind(Entrant entrant, Results results) {
    return isFarBehind(entrant)
        && results.againstBestPeer(entrant.name(), plan.headline()) < WarmUp.FAR_BEHIND;
  }

  /** Each of our JVMs, by the file for its recording. */
  private Map<Path, ProcessHandle> recordings() {
    Map<Path, ProcessHandle> recordings = new LinkedHashMap<>();
    for (Entrant entrant : entrants.stream().filter(e -> Plan.isOurs(e.name())).toList()) {
      entrant
          .jvm()
          .jvms()
          .forEach((name, jvm) -> {
            String suffix = name.equals(ContenderJvm.OWN) ? "" : "-" + name;
            recordings.put(output.resolve(entrant.name() + suffix + ".jfr"), jvm);
          });
    }
    return recordings;
  }

  private Figures runRound(Servers servers, Entrant entrant, boolean warmUp) throws IOException {
    entrant.jvm().prepare(warmUp);
    Servers.flush();
    Map<String, CpuTime> used = new LinkedHashMap<>();
    entrant.jvm().jvms().forEach((name, jvm) -> used.put(name, CpuTime.of(jvm)));
    used.put("broker", CpuTime.of(servers.brokerProcess()));
    used.put("Postgres", new CpuTime(servers::postgresProcesses));
    if (entrants.size() > 1) {
      used.put("waiting contenders", new CpuTime(() -> jvmsBeside(entrant)));
    }
    Figures figures = entrant.jvm().round(warmUp);
    used.forEach((name, time) -> figures.and("CPU s, " + name, time.seconds()));
    // Left to autovacuum, this work would fall into the next contender's round.
    entrant.setup().database().execute("vacuum");

    return figures;
  }

  private List<ProcessHandle> jvmsBeside(Entrant entrant) {
    return entrants.stream()
        .filter(other -> !other.name().equals(entrant.name()))
        .flatMap(other -> other.jvm().jvms().values().stream())
        .toList();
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
