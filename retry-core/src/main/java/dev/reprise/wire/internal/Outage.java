package dev.reprise.wire.internal;

import dev.reprise.policy.Failure;
import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tracks whether a repeated task is failing. It logs a line when the trouble starts, one a minute
 * while it lasts, and one when it ends.
 */
public final class Outage {
  private static final System.Logger LOG = System.getLogger(Outage.class.getName());
  private static final long REMINDER_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final String task;
  private volatile @Nullable String problem;
  private long loggedAt;

  /** Names the task as the subject of a sentence, such as "Reading Kafka". */
  public Outage(String task) {
    this.task = task;
  }

  public synchronized void failed(Throwable error) {
    boolean starting = problem == null;
    problem = describe(error);
    if (starting || System.nanoTime() - loggedAt > REMINDER_NANOS) {
      loggedAt = System.nanoTime();
      LOG.log(Level.WARNING, task + " fails, and will be tried again: " + problem);
      LOG.log(Level.DEBUG, task, error);
    }
  }

  /** The root cause, in one line. */
  public static String describe(Throwable error) {
    // Postgres quotes the failing row on the lines after the first.
    String line = Failure.causes(error).getLast().toString().lines().findFirst().orElse("");
    return Text.oneLine(line, 300);
  }

  public void succeeded() {
    if (problem != null) {
      problem = null;
      LOG.log(Level.INFO, task + " works again");
    }
  }

  /** What is wrong, while something is. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }
}
