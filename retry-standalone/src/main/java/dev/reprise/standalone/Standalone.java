package dev.reprise.standalone;

import dev.reprise.standalone.demo.Demo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.builder.SpringApplicationBuilder;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands {@code ./reprise start} and {@code ./reprise demo}. */
@Command(
    description = "Runs scheduler, API and worker in one process, on embedded Kafka and Postgres.",
    sortOptions = false,
    showDefaultValues = true)
public final class Standalone implements Callable<Integer> {
  @Option(names = "--data", paramLabel = "DIR", description = "Where jobs and topics are kept.")
  Path data = Path.of(".reprise");

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "For REST and the console. Default: 8080")
  @Nullable Integer httpPort;

  @Option(names = "--kafka-port", paramLabel = "PORT", description = "For the embedded broker.")
  int kafkaPort = 9092;

  @Option(names = "--config", paramLabel = "FILE", description = "A Spring Boot YAML file.")
  @Nullable Path config;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final boolean demo;

  private Standalone(boolean demo) {
    this.demo = demo;
  }

  /** Takes {@code start} or {@code demo}, then the options. */
  public static void main(String[] arguments) {
    int status =
        new CommandLine(new Standalone(arguments[0].equals("demo")))
            .setCommandName("./reprise " + arguments[0])
            .setExecutionExceptionHandler((failure, command, parsed) -> {
              System.err.println("reprise: " + Refusal.explain(failure));
              return 1;
            })
            .execute(Arrays.copyOfRange(arguments, 1, arguments.length));
    if (status != 0) {
      System.exit(status);
    }
  }

  @Override
  public Integer call() throws IOException {
    List<String> arguments = new ArrayList<>();
    if (config != null) {
      ConfigFile.check(config);
      arguments.add("--spring.config.location=file:" + config.toAbsolutePath() + "[.yaml]");
    }
    if (httpPort != null) {
      arguments.add("--server.port=" + httpPort);
    }
    DataFolder folder = DataFolder.claim(data);
    LocalServers servers = new LocalServers(folder, kafkaPort);
    SpringApplicationBuilder application =
        StandaloneApplication.builder()
            .properties(Map.of("logging.file.name", folder.log().toString()))
            .properties(
                "logging.threshold.console=warn",
                "logging.pattern.console=%d{HH:mm:ss} %level %msg%n%ex{0}",
                // A failure to start is told once, in a line, by the handler above.
                "logging.level.org.springframework.boot.SpringApplication=off",
                "logging.level.org.springframework.boot.diagnostics=off",
                "logging.level.org.springframework.boot.web.server.servlet.context=error")
            .initializers(servers);
    if (demo) {
      Demo.addTo(application);
    }
    var context = application.run(arguments.toArray(String[]::new));
    new Welcome(context, servers, demo).printWhenReady();
    if (demo && context.isActive()) {
      Demo.startTraffic(context);
    }
    return 0;
  }
}
