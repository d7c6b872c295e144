package dev.reprise.bench;

import dev.reprise.bench.workload.Workloads;
import dev.reprise.policy.internal.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code ./reprise bench}. */
@Command(
    name = "./reprise bench",
    description = "Measures Reprise beside its peers, on the same servers.",
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  @Parameters(paramLabel = "WORKLOAD", description = "The workloads to run. Default: all.")
  List<String> workloads = new ArrayList<>();

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Only these contenders.")
  List<String> only = new ArrayList<>();

  @Option(names = "--rounds", paramLabel = "N", description = "Measured rounds.")
  @Nullable Integer rounds;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "Rounds before those, in place of the workload's rule.")
  @Nullable Integer warmUps;

  @Option(names = "--scale", paramLabel = "F", description = "Multiplies counts and durations.")
  double scale = 1;

  @Option(names = "--duration", paramLabel = "TIME", description = "Of the soak. Default: 15m")
  Duration duration = Duration.ofMinutes(15);

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A property for Reprise.")
  Map<String, String> overrides = new LinkedHashMap<>();

  @Option(names = "--jvm", paramLabel = "FLAG", description = "A flag for every contender's JVM.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = "--jvm-of",
      paramLabel = "NAME=FLAGS",
      description = "Flags for one contender's JVMs, such as another collector.")
  Map<String, String> flagsByContender = new LinkedHashMap<>();

  @Option(names = "--jfr", description = "Record the measured rounds in each of Reprise's JVMs.")
  boolean jfr;

  @Option(names = "--statements", description = "Print Reprise's costliest SQL statements.")
  boolean statements;

  @Option(names = "--output", paramLabel = "DIR", description = "For logs and recordings.")
  Path output = Path.of("target", "bench");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(run(arguments));
  }

  static int run(String... arguments) {
    CommandLine command = new CommandLine(new Bench());
    command.getCommandSpec().usageMessage().footer("%nWorkloads:%n" + Workloads.describe());
    return command
        .registerConverter(Duration.class, text -> Durations.parse("--duration", text))
        .setExecutionExceptionHandler((failure, line, parsed) -> {
          System.err.println("bench: " + failure.getMessage());
          return 1;
        })
        .execute(arguments);
  }

  @Override
  public Integer call() throws IOException {
    if (!(scale > 0) || (rounds != null && rounds < 1)) {
      throw new IllegalArgumentException("--scale and --rounds must be above 0");
    }
    List<Workload> chosen =
        workloads.isEmpty() ? Workloads.ALL : workloads.stream().map(Workloads::named).toList();
    for (Workload workload : chosen) {
      new Contest(workload, this).run();
    }
    return 0;
  }
}
