package dev.reprise.worker.internal.consume;

import static java.util.Objects.requireNonNull;

import dev.reprise.internal.consumer.BoundedConsumer;
import dev.reprise.internal.consumer.Recovery;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Terms;
import dev.reprise.wire.internal.Text;
import dev.reprise.wire.internal.Tier;
import dev.reprise.wire.internal.Topics;
import dev.reprise.wire.internal.WireFormatException;
import dev.reprise.worker.internal.link.Clients;
import dev.reprise.worker.internal.link.Loop;
import dev.reprise.worker.internal.run.Delivery;
import dev.reprise.worker.internal.run.QueueRunner;
import dev.reprise.worker.internal.run.Task;
import dev.reprise.worker.internal.run.WorkerContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One queue's member of its worker group. It keeps polling however slow the handlers are. */
final class QueueConsumer {
  private static final Logger LOG = LoggerFactory.getLogger(QueueConsumer.class);
  private static final long COMMIT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final Duration USUAL_POLL = Duration.ofMillis(250);

  /** For when no job is held, and so nothing can finish and need a commit. */
  private static final Duration IDLE_POLL = Duration.ofSeconds(1);

  /** For when room or a watched job is awaited, neither of which ends a poll. */
  private static final Duration SHORT_POLL = Duration.ofMillis(10);

  private final QueueRunner runner;
  private final WorkerContext context;
  private final Clients clients;
  private final Topics topics;
  private final WorkerSettings settings;
  private final ByteBudget budget;
  private final PoisonJobDetector detector;
  private final Map<String, Task.Priority> priorities = new HashMap<>();
  private final Loop loop;
  private volatile @Nullable Assignment current;
  private long held;
  private long committedAt = System.nanoTime();
  private long unreadable;

  QueueConsumer(
      QueueRunner runner,
      WorkerContext context,
      Clients clients,
      WorkerSettings settings,
      ByteBudget budget) {
    this.runner = runner;
    this.context = context;
    this.clients = clients;
    this.settings = settings;
    this.budget = budget;
    topics = settings.topics();
    detector = new PoisonJobDetector(runner, context.suspectLock());
    for (Tier tier : Tier.values()) {
      priorities.put(topics.tier(runner.queue(), tier), Task.Priority.of(tier));
    }
    loop =
        new Loop(
            "reprise-read-" + runner.queue(), "Reading queue " + runner.queue(), this::consume);
  }

  Loop loop() {
    return loop;
  }

  Optional<String> problem() {
    Assignment assignment = current;
    boolean joined = assignment != null && assignment.hasJoined();
    return loop.outage()
        .problem()
        .or(() -> joined ? runner.problem() : Optional.of("Joining queue " + runner.queue()));
  }

  private void consume() {
    String clientId = Topics.clientId(settings.name() + "-" + runner.queue(), runner.slots());
    var config = clients.memberSettings(topics.workerGroup(runner.queue()), clientId);
    var consumer = new BoundedConsumer(config);
    var recovery = new Recovery(loop.outage(), consumer::hasRead);
    var assignment =
        new Assignment(
            consumer,
            context.pulses(),
            settings.drainTimeout(),
            recommitInterval(config),
            this::forgetWithdrawn);
    current = assignment;
    try {
      consumer.subscribe(priorities.keySet(), assignment);
      Duration timeout = USUAL_POLL;
      while (loop.isRunning()) {
        accept(consumer.poll(timeout), assignment);
        boolean waiting = keepUp(assignment, timeout.equals(SHORT_POLL));
        timeout = waiting ? SHORT_POLL : assignment.isIdle() ? IDLE_POLL : USUAL_POLL;
        if (assignment.hasJoined()) {
          recovery.polled();
        }
      }
    } finally {
      current = null;
      leave(consumer, assignment);
    }
  }

  /** Twice what the consumer may take to learn that a topic has changed, up to 10 s. */
  private static Duration recommitInterval(Map<String, Object> config) {
    String name = ConsumerConfig.METADATA_MAX_AGE_CONFIG;
    long millis = (long) ConfigDef.parseType(name, config.get(name), ConfigDef.Type.LONG);
    return Duration.ofMillis(2 * Math.min(millis, 5000));
  }

  private void leave(BoundedConsumer consumer, Assignment assignment) {
    try {
      assignment.releaseAll();
    } catch (KafkaException e) {
      LOG.warn("Could not commit on leaving queue {}: {}", runner.queue(), e.toString());
    } finally {
      detector.endIsolation();
      account(0);
      consumer.close(CloseOptions.timeout(Duration.ofSeconds(3)));
    }
  }

  private void accept(ConsumerRecords<byte[], byte[]> polled, Assignment assignment) {
    if (polled.isEmpty()) {
      return;
    }
    List<Task> fresh = new ArrayList<>(polled.count());
    List<Task> possibleRepeats = new ArrayList<>();
    for (TopicPartition partition : polled.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
      OffsetTracker tracker = assignment.trackerAt(partition, records.getFirst().offset());
      Task.Priority tier = requireNonNull(priorities.get(partition.topic()));
      for (ConsumerRecord<byte[], byte[]> record : records) {
        long offset = record.offset();
        Mark mark = tracker.markOf(offset);
        Dispatch job = mark == Mark.FINISHED ? null : read(record);
        if (job == null) {
          tracker.skip(offset);
        } else if (mark == Mark.LENT) {
          tracker.add(
              new TrackedRecord(
                  offset, job.ticket(), 0, mark, assignment.deliveryOfLent(partition, offset)));
        } else if (!followsOriginal(job, offset, tracker)) {
          var entry =
              new TrackedRecord(offset, job.ticket(), job.payload().size(), mark, new Delivery());
          tracker.add(entry);
          route(entry, job, tier, fresh, possibleRepeats);
        }
      }
    }
    runner.offer(fresh);
    runner.offerPossibleRepeats(possibleRepeats);
  }

  /**
   * A second copy comes on the partition of the first. While that is unfinished, so is the copy.
   */
  private boolean followsOriginal(Dispatch job, long offset, OffsetTracker tracker) {
    TrackedRecord first =
        job.terms() != null && job.terms().again() ? tracker.find(job.ticket()) : null;
    if (first == null) {
      return false;
    }
    Mark mark = first.mark == Mark.LENT ? Mark.LENT : Mark.OPEN;
    tracker.add(new TrackedRecord(offset, job.ticket(), 0, mark, first.delivery));
    runner.countRepeated();
    return true;
  }

  private void route(
      TrackedRecord entry,
      Dispatch job,
      Task.Priority tier,
      List<Task> fresh,
      List<Task> possibleRepeats) {
    Terms terms = job.terms();
    if (entry.mark == Mark.CULPRIT) {
      charge(new Task(job, tier, entry.delivery));
      return;
    }
    if (terms != null && (terms.again() || entry.mark != Mark.OPEN)) {
      Task.Priority priority =
          switch (entry.mark) {
            case OPEN -> tier;
            case DOUBTFUL -> Task.Priority.WATCHED;
            default -> Task.Priority.ALONE;
          };
      possibleRepeats.add(new Task(job, priority, entry.delivery));
      return;
    }
    if (terms != null) {
      entry.mark = Mark.ofSuspicion(terms.suspicion());
    }
    if (entry.mark == Mark.OPEN) {
      fresh.add(new Task(job, tier, entry.delivery));
    } else {
      detector.add(entry, job);
    }
  }

  private void charge(Task task) {
    LOG.warn(
        "Job {} of queue {} killed a worker", Text.oneLine(task.job().id(), 255), runner.queue());
    runner.charge(task);
  }

  private @Nullable Dispatch read(ConsumerRecord<byte[], byte[]> record) {
    String problem = "it is larger than a job may be";
    if (!BoundedConsumer.isIncomplete(record)) {
      try {
        return Dispatch.read(record);
      } catch (WireFormatException e) {
        problem = e.getMessage();
      }
    }
    runner.countUnreadable();
    // A flood of them gets a line for the first, the second, the fourth and so on.
    if (Long.bitCount(++unreadable) == 1) {
      LOG.warn(
          "Skipped offset {} of {}-{}, which is not a dispatch: {} ({} so far)",
          record.offset(),
          record.topic(),
          record.partition(),
          problem,
          unreadable);
    }
    return null;
  }

  /** Commits, and pauses or resumes. Returns whether it should be called again very soon. */
  private boolean keepUp(Assignment assignment, boolean waiting) {
    int gaps = context.pulses().gaps();
    // Kafka takes a commit only from a member that still owns its partitions.
    if (!runner.isConfirmed(gaps) && !context.pulses().isStale() && assignment.commitNow()) {
      runner.confirm(gaps);
    }
    boolean marked = detector.isActive() && detector.mark();
    boolean due = System.nanoTime() - committedAt > COMMIT_NANOS;
    if (marked || due || waiting) {
      assignment.sweep();
    }
    if (marked && assignment.commitNow()) {
      detector.committed();
    } else if (due) {
      committedAt = System.nanoTime();
      assignment.commitSoon();
    }
    account(assignment.bytes());
    boolean throttled = assignment.throttle(budget);
    if (throttled && budget.isExceeded()) {
      runner.returnStuck();
    }
    return throttled || detector.isActive();
  }

  private void account(long bytes) {
    budget.add(bytes - held);
    held = bytes;
  }

  private void forgetWithdrawn() {
    detector.forgetWithdrawn();
    runner.sweep();
  }
}
