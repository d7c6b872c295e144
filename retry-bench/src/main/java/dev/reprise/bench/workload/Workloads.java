package dev.reprise.bench.workload;

import static java.util.stream.Collectors.joining;

import dev.reprise.bench.Workload;
import java.util.List;

/** Every workload, in the order that {@code ./reprise bench} runs them. */
public final class Workloads {
  public static final List<Workload> ALL =
      List.of(
          Storm.PLAIN,
          Storm.TRACES,
          Storm.LARGE,
          Storm.QUEUES,
          new StormFleet(),
          new Mixed(),
          new Ordered(),
          new Punctuality(),
          new Slow(),
          new Drain(),
          new Backlog(),
          new Soak(),
          new Dlq(),
          new Mend(),
          new Console(),
          new Find(),
          new Idle(),
          new Http(),
          new Shapes(),
          new Outage(),
          new RetrierCost(),
          new ListenerCost());

  private Workloads() {}

  public static Workload named(String name) {
    return ALL.stream()
        .filter(workload -> workload.plan().name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("'" + name + "' is not one of:\n" + describe()));
  }

  /** A line for each workload. */
  public static String describe() {
    return ALL.stream()
        .map(workload -> "  %-13s %s".formatted(workload.plan().name(), workload.plan().summary()))
        .collect(joining("\n"));
  }
}
