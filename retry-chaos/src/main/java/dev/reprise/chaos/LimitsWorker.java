package dev.reprise.chaos;

import dev.reprise.embedded.Waits;
import dev.reprise.wire.internal.Names;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Handlers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** The handlers of a {@link LimitsRun}. They note in a journal when each run starts. */
public final class LimitsWorker {
  static final String SLOW = "slow";
  static final String RATED = "rated";

  private final Journal journal;

  public LimitsWorker(Handlers handlers, Environment environment) throws IOException {
    journal = new Journal(Path.of(environment.getRequiredProperty("chaos.folder")));
    handlers.register(SLOW, Names.DEFAULT, this::run);
    handlers.register(RATED, Names.DEFAULT, this::run);
  }

  private @Nullable Object run(Attempt attempt) {
    int job = Integer.parseInt(attempt.id());
    int entry = journal.begin(job, attempt.number(), true);
    if (attempt.queue().equals(SLOW)) {
      // Uneven, so that at any moment some slot is about to be free.
      Waits.forDuration(Duration.ofMillis(1000 + job * 137L % 4000));
    }
    journal.end(entry);
    return null;
  }
}
