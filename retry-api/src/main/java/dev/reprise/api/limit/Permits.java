package dev.reprise.api.limit;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Something that requests share, handed out in the order of asking. */
final class Permits {
  /** Long enough for a burst of quick calls to pass, and short enough to be a quick refusal. */
  static final Duration BRIEF = Duration.ofSeconds(1);

  private final Semaphore free;
  private final String users;

  /** Names those who take it in the plural, such as "exports". */
  Permits(int count, String users) {
    free = new Semaphore(count, true);
    this.users = users;
  }

  /** Refuses the request with a 503 if there is no room within the wait. */
  void take(int count, Duration wait) {
    try {
      if (free.tryAcquire(count, wait.toNanos(), TimeUnit.NANOSECONDS)) {
        return;
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    throw new ResponseStatusException(
        HttpStatus.SERVICE_UNAVAILABLE, "Too many " + users + " are under way; try again shortly");
  }

  void giveBack(int count) {
    free.release(count);
  }
}
