package dev.reprise.bench.engine;

import dev.reprise.bench.Setup;
import dev.reprise.embedded.JavaProcess;
import dev.reprise.embedded.Ports;
import dev.reprise.embedded.ServiceClassPath;
import dev.reprise.scheduler.SchedulerApplication;
import dev.reprise.worker.WorkerApplication;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Reprise as it is deployed: schedulers in JVMs of their own, and a worker in this one. */
final class RepriseFleet {
  private RepriseFleet() {}

  /** Starts the shape's schedulers, waits for them, and gives their process ids by name. */
  static Map<String, Long> startSchedulers(Setup setup, Shape shape) {
    Map<String, JavaProcess> schedulers = new TreeMap<>();
    for (int number = 1; number <= shape.schedulers(); number++) {
      Map<String, Object> properties = new HashMap<>(shape.properties());
      properties.putAll(setup.springProperties());
      properties.putAll(Map.of("server.address", "127.0.0.1", "server.port", Ports.free()));
      String name = "scheduler-" + number;
      Path log = setup.folder().resolve(setup.topicPrefix() + "-" + name + ".log");
      schedulers.put(
          name,
          JavaProcess.ofMain(SchedulerApplication.class, log)
              .environment("CLASSPATH", ServiceClassPath.SCHEDULER.value())
              .flags(setup.jvmFlags())
              .properties(properties)
              .start());
    }
    Map<String, Long> ids = new TreeMap<>();
    schedulers.forEach(
        (name, scheduler) -> ids.put(name, scheduler.awaitOutput("Started ").process().pid()));
    return ids;
  }

  /** The worker with its metrics, and with nothing of what the class path has for the others. */
  static SpringApplicationBuilder worker() {
    return new SpringApplicationBuilder(WorkerApplication.class)
        .web(WebApplicationType.NONE)
        .properties(
            "spring.main.banner-mode=off",
            "spring.autoconfigure.exclude=org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
            "logging.level.root=warn");
  }
}
