package dev.reprise.worker.internal.listener;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Whether the application's listeners can hand over their failed records. For health checks. */
public final class HandoverStatus {
  private final Set<PendingJobs> consumers = ConcurrentHashMap.newKeySet();

  HandoverStatus() {}

  /** Why a listener stands still, while one does. */
  public Optional<String> problem() {
    return consumers.stream()
        .flatMap(pending -> pending.problem().stream())
        .findFirst()
        .map(problem -> "A listener holds a failed record that it cannot hand over: " + problem);
  }

  void add(PendingJobs consumer) {
    consumers.add(consumer);
  }

  void remove(PendingJobs consumer) {
    consumers.remove(consumer);
  }
}
