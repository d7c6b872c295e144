package dev.reprise.standalone;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.api.ApiApplication;
import dev.reprise.scheduler.SchedulerApplication;
import dev.reprise.worker.WorkerApplication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceKeysTest {
  @Test
  void eachServiceStopsAtMisspeltKeysAndNamesOnlyThose(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("reprise.yml"),
            """
            reprise.workers.concurrency: hunter2
            reprise.scheduler.retention: 1d
            spring.kafka.properties.sasl.mechanism: PLAIN
            someone.elses.key: 1
            """);
    String[] arguments = {"--spring.config.import=" + file, "--spring.kafka.bootstrap-server=a"};

    for (Consumer<String[]> service :
        List.<Consumer<String[]>>of(
            SchedulerApplication::main, WorkerApplication::main, ApiApplication::main)) {
      assertThatThrownBy(() -> service.accept(arguments))
          .hasMessage(
              "unknown configuration key: spring.kafka.bootstrap-server, reprise.workers.concurrency. See docs/configuration.md.");
    }
  }
}
