package dev.reprise.chaos;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.internal.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code ./reprise chaos}. */
@Command(
    name = "./reprise chaos",
    description =
        "Runs Reprise under load and faults, on servers of its own, and checks every promise.",
    footer =
        "%nExit status: 0 if all promises held, 1 if one broke, 2 if the run could not be finished.",
    showDefaultValues = true,
    sortOptions = false)
public final class Chaos implements Callable<Integer> {
  private static final int BROKEN = 1;
  private static final int UNFINISHED = 2;
  private static final Duration HEALTHY_WITHIN = Duration.ofSeconds(1);

  @Option(names = "--seed", paramLabel = "N", description = "Decides the jobs and the faults.")
  long seed = 1;

  @Option(names = "--jobs", paramLabel = "N", description = "From 1000 to 2000000.")
  int jobs = 200_000;

  @Option(names = "--faults", paramLabel = "N", description = "Besides the two timed kills.")
  int faults = 20;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "FAULT",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Only these kinds: ${COMPLETION-CANDIDATES}.")
  List<Fault> kinds = List.of(Fault.values());

  @Option(
      names = "--outage",
      paramLabel = "DURATION",
      description = "Also keep Postgres, and then all of Kafka, down for this long, such as 3m.")
  String outage = "0s";

  @Option(
      names = "--wrong-clocks",
      description = "Set the clocks of schedulers and workers 10 minutes off. Needs libfaketime.")
  boolean wrongClocks;

  @Option(
      names = "--limits",
      description = "Instead of the faults, time a pause and a rate limit with two schedulers.")
  boolean limits;

  @Option(names = "--output", paramLabel = "DIR", description = "For a new folder of logs.")
  Path output = Path.of("target", "chaos");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    // The run's own Kafka clients would report every fault that it injects.
    System.setProperty("logback.configurationFile", "dev/reprise/chaos/logging.xml");
    System.exit(
        new CommandLine(new Chaos())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((failure, line, parsed) -> {
              System.err.println("chaos: " + requireNonNullElse(failure.getMessage(), failure));
              return UNFINISHED;
            })
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Duration down = Durations.parse("--outage", outage);
    if (jobs < 1000 || jobs > 2_000_000 || faults < 0 || faults > 10_000) {
      throw new IllegalArgumentException(
          "--jobs must be from 1000 to 2000000, and --faults from 0 to 10000");
    }
    if (!down.isZero() && down.toSeconds() < 15) {
      throw new IllegalArgumentException(
          "--outage must be at least 15s, for the services to notice it");
    }
    Path folder =
        Files.createTempDirectory(Files.createDirectories(output), "seed-" + seed + "-")
            .toAbsolutePath();
    var plan =
        new Plan(
            seed,
            jobs,
            Plan.deal(seed, kinds, faults),
            3,
            3,
            down,
            wrongClocks,
            HEALTHY_WITHIN,
            folder);
    boolean held = limits ? limitsHold(plan) : promisesHold(plan);
    System.out.println(held ? "\nAll promises held." : "\nA promise broke.");
    return held ? 0 : BROKEN;
  }

  private static boolean promisesHold(Plan plan) throws Exception {
    try (var run = new FaultRun(plan)) {
      run.run();
      return run.check().breaches().isEmpty();
    }
  }

  private static boolean limitsHold(Plan plan) throws IOException {
    try (var run = new LimitsRun(plan)) {
      return run.run();
    }
  }
}
