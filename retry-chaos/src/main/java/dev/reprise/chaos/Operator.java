package dev.reprise.chaos;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Cancels jobs that are with a worker and replays jobs that have just ended, so that both race with
 * outcomes. It asks for each at most once, and notes the finished jobs that it sees on the way.
 */
final class Operator implements AutoCloseable {
  /**
   * A request that was not refused.
   *
   * @param answer null if none came, so that the request may or may not have been carried out
   */
  record Request(long askedAt, long answeredAt, @Nullable Standing answer) {}

  final Map<Integer, Request> cancels = new ConcurrentHashMap<>();
  final Map<Integer, Request> replays = new ConcurrentHashMap<>();
  final Map<Integer, Standing> sightings = new ConcurrentHashMap<>();

  private final long seed;
  private final Rest api;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> rounds;
  private volatile boolean active;

  Operator(long seed, Rest api) {
    this.seed = seed;
    this.api = api;
    rounds = timer.scheduleWithFixedDelay(this::round, 0, 600, TimeUnit.MILLISECONDS);
  }

  void resume() {
    active = true;
  }

  /** Returns once no request is under way. Throws if the rounds have stopped for an error. */
  void pause() throws InterruptedException, ExecutionException {
    active = false;
    (rounds.isDone() ? rounds : timer.submit(() -> {})).get();
  }

  private void round() {
    if (!active) {
      return;
    }
    for (int job : newest(Script.PLAIN, "dispatched", 3).keySet()) {
      if (!replays.containsKey(job)) {
        cancel(job);
        if (job % 2 == 0) {
          ask(replays, job, "/replay");
        }
      }
    }
    Map<Integer, Standing> ended = newest(Script.PLAIN, "dead", 6);
    ended.forEach(sightings::putIfAbsent);
    ended.putAll(newest(Script.PLAIN, "cancelled", 4));
    for (int job : ended.keySet()) {
      if (job % 2 == 0) {
        ask(replays, job, "/replay");
      }
    }
    newest(Script.PLAIN, "succeeded", 20).forEach(sightings::putIfAbsent);
  }

  void cancel(int job) {
    ask(cancels, job, "/cancel");
  }

  Map<Integer, Standing> newest(String queue, String state, int limit) {
    Map<Integer, Standing> jobs = new HashMap<>();
    String path = "/v1/jobs?queue=" + queue + "&state=" + state + "&limit=" + limit;
    for (JsonNode job : api.call("GET", path, null).body().path("items")) {
      jobs.put(Integer.parseInt(job.path("id").asString()), Standing.of(job));
    }
    return jobs;
  }

  private void ask(Map<Integer, Request> requests, int job, String action) {
    Script script = Script.of(seed, job);
    if (requests.containsKey(job) || script.fate() == Script.Fate.INVALID) {
      return;
    }
    long now = System.nanoTime();
    Rest.Reply reply = api.call("POST", script.path() + action, "{}");
    if (reply.status() == 200) {
      requests.put(job, new Request(now, System.nanoTime(), Standing.of(reply.body())));
    } else if (reply.status() != 409) {
      requests.put(job, new Request(now, Run.NEVER, null));
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
