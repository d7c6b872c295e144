package dev.reprise.chaos;

import dev.reprise.api.ApiApplication;
import dev.reprise.scheduler.SchedulerApplication;
import dev.reprise.worker.WorkerApplication;
import java.util.Arrays;

/** Runs a service's own main method, and ends with the JVM that started it. */
public final class Launcher {
  /** What precedes, in the output, this process's {@link #clockOffset}. */
  static final String CLOCK = "Wall clock less monotonic clock, in ms: ";

  private Launcher() {}

  public static void main(String[] arguments) {
    var _ =
        ProcessHandle.current()
            .parent()
            .orElseThrow()
            .onExit()
            .thenRun(() -> Runtime.getRuntime().halt(1));
    System.out.println(CLOCK + clockOffset());
    String[] rest = Arrays.copyOfRange(arguments, 1, arguments.length);
    switch (Service.Kind.valueOf(arguments[0])) {
      case SCHEDULER -> SchedulerApplication.main(rest);
      case WORKER -> WorkerApplication.main(rest);
      case API -> ApiApplication.main(rest);
    }
  }

  /** The same in all processes whose wall clocks agree, since they share the monotonic one. */
  static long clockOffset() {
    return System.currentTimeMillis() - System.nanoTime() / 1_000_000;
  }
}
