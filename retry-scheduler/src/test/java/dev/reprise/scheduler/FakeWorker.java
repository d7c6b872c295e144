package dev.reprise.scheduler;

import dev.reprise.policy.Failure;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A worker written from the protocol alone. A handler that gives null reports nothing. */
final class FakeWorker implements AutoCloseable {
  /** A dispatch, and where and when it arrived. */
  record Run(Dispatch job, String topic, long at, String lastHeader) {}

  final List<Run> runs = Collections.synchronizedList(new ArrayList<>());
  volatile boolean commits = true;

  private final Rig rig;
  private final Thread thread;
  private volatile boolean closed;

  FakeWorker(Rig rig, String queue, Function<Dispatch, Outcome> handler) {
    this.rig = rig;
    thread = new Thread(() -> run(queue, handler));
    thread.start();
  }

  static Outcome succeed(Dispatch job) {
    return outcome(job, Outcome.Kind.SUCCEEDED, null, null);
  }

  static Outcome fail(Dispatch job) {
    return outcome(job, Outcome.Kind.FAILED, Failure.named("http-503", "unavailable"), null);
  }

  static Outcome outcome(Dispatch job, Outcome.Kind kind, Failure failure, byte[] result) {
    long now = System.currentTimeMillis();
    return new Outcome(job.ticket(), kind, "fake", now, now, failure, result);
  }

  List<Dispatch> jobs() {
    return List.copyOf(runs).stream().map(Run::job).toList();
  }

  /** Waits for this many dispatches, and gives the last of them. */
  Dispatch awaitRun(int number) {
    Rig.eventually().until(() -> runs.size() >= number);
    return runs.get(number - 1).job();
  }

  void report(Outcome outcome) {
    rig.send(outcome.toRecord(rig.topics.outcomes(), null));
  }

  private void run(String queue, Function<Dispatch, Outcome> handler) {
    try (var consumer = rig.consumer(rig.topics.workerGroup(queue))) {
      consumer.subscribe(rig.topics.tiers(queue));
      while (!closed) {
        var records = consumer.poll(Duration.ofMillis(100));
        for (var record : records) {
          Dispatch job = Dispatch.read(record);
          String lastHeader = List.of(record.headers().toArray()).getLast().key();
          runs.add(new Run(job, record.topic(), System.currentTimeMillis(), lastHeader));
          Optional.ofNullable(handler.apply(job)).ifPresent(this::report);
        }
        if (commits && !records.isEmpty()) {
          rig.producer.flush();
          consumer.commitAsync();
        }
      }
    }
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }
}
