package dev.reprise.chaos;

import dev.reprise.embedded.Waits;
import dev.reprise.wire.internal.Names;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** The handlers of the run's workers. They follow each job's script and keep a journal. */
public final class ScriptedWorker {
  private final long seed;
  private final Path release;
  private final Journal journal;

  public ScriptedWorker(Handlers handlers, Environment environment) throws IOException {
    seed = environment.getRequiredProperty("chaos.seed", Long.class);
    Path folder = Path.of(environment.getRequiredProperty("chaos.folder"));
    release = release(folder);
    journal = new Journal(folder);
    Script.QUEUES.forEach(queue -> handlers.register(queue, Names.DEFAULT, this::run));
    handlers.register(Script.CROWDED, Script.HUNG, this::run);
    handlers.register(Script.CROWDED, Script.HEALTHY, this::run);
  }

  /** The file that hanging handlers wait for. */
  static Path release(Path folder) {
    return folder.resolve("release");
  }

  private @Nullable Object run(Attempt attempt) throws InterruptedException {
    Script script = Script.of(seed, Integer.parseInt(attempt.id()));
    int entry =
        journal.begin(
            script.number(), attempt.number(), attempt.payload().equals(script.payload()));
    while (script.hangs() && !Files.exists(release)) {
      Thread.sleep(250);
    }
    Waits.forDuration(script.work());
    journal.end(entry);
    if (attempt.number() < script.lastAttempt()) {
      throw JobFailure.named("unavailable", "Not yet");
    }
    return switch (script.fate()) {
      case SUCCEEDS, INVALID -> null;
      case IGNORED -> throw JobFailure.named("obsolete", null);
      case REFUSED ->
          throw JobFailure.named("refused", "NUL \0 and half a pair \ud800").permanent();
      case EXHAUSTED -> throw new IllegalStateException();
    };
  }
}
