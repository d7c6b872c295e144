package dev.reprise.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * What one job holds and how its attempts go. It follows from the seed and the job's number, so the
 * producer, the handlers and the checker agree on it without asking Reprise.
 *
 * @param failures the runs that fail before the one that meets the job's fate
 * @param line the key that an ordered job shares with others
 */
record Script(
    long seed, int number, String queue, int failures, Fate fate, int waitMillis, int line) {
  /** How a job ends if no operator steps in: its state, and the reason if it is dead. */
  enum Fate {
    SUCCEEDS("succeeded"),
    IGNORED("ignored"),
    REFUSED("dead not-retryable"),
    EXHAUSTED("dead exhausted"),
    INVALID("dead invalid");

    final String state;

    Fate(String state) {
      this.state = state;
    }
  }

  static final String PLAIN = "plain";
  static final String ORDERED = "ordered";
  static final String CAPPED = "capped";
  static final List<String> QUEUES = List.of(PLAIN, ORDERED, CAPPED);
  static final int CAP = 8;

  /** The producer's own failure is attempt 1. */
  static final int FIRST_RUN = 2;

  static final int MAX_ATTEMPTS = 4;

  /** The job whose handler does not return until the run lets it. */
  static final int SLOW = 0;

  /** The queue of two further types, whose jobs are numbered above all others. */
  static final String CROWDED = "crowded";

  static final String HUNG = "hung";
  static final String HEALTHY = "healthy";
  static final int FIRST_HUNG = 10_000_000;
  static final int FIRST_HEALTHY = 20_000_000;

  /** Longer than a worker keeps a job to retry it, so that this retry comes from a scheduler. */
  private static final int LONG_WAIT_MILLIS = 3200;

  /** Capped and ordered jobs come in bursts, or they would seldom have to wait. */
  private static final int CYCLE = 4000;

  static Script of(long seed, int number) {
    if (number == SLOW) {
      return new Script(seed, number, PLAIN, 0, Fate.SUCCEEDS, 1, 0);
    }
    if (number >= FIRST_HUNG) {
      return new Script(seed, number, CROWDED, 0, Fate.SUCCEEDS, 1, 0);
    }
    var random = random(seed, number);
    int place = number % CYCLE;
    String queue = place <= 3 * CAP ? CAPPED : place <= 3 * CAP + 100 ? ORDERED : PLAIN;
    int lot = random.nextInt(1000);
    Fate fate =
        lot < 20
            ? Fate.EXHAUSTED
            : lot < 30
                ? Fate.REFUSED
                : lot < 40 ? Fate.IGNORED : lot < 42 ? Fate.INVALID : Fate.SUCCEEDS;
    int failures =
        fate == Fate.EXHAUSTED ? MAX_ATTEMPTS - FIRST_RUN : Math.max(0, random.nextInt(8) - 5);
    // With few distinct waits, jobs travel in batches, and the whole cluster fits on two cores.
    int wait = queue.equals(PLAIN) ? 500 * random.nextInt(1, 3) : 20;
    // Three long waits in a row would only draw out the end of each phase.
    if (queue.equals(PLAIN) && failures <= 1 && random.nextInt(5) == 0) {
      wait = LONG_WAIT_MILLIS;
    }
    return new Script(
        seed, number, queue, failures, fate, wait, number / CYCLE % 4 * 25 + place % 25);
  }

  private static SplittableRandom random(long seed, int number) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + number);
  }

  static boolean isHung(int number) {
    return number >= FIRST_HUNG && number < FIRST_HEALTHY;
  }

  static boolean isHealthy(int number) {
    return number >= FIRST_HEALTHY;
  }

  /** Whether its handler waits until the run lets it go. */
  boolean hangs() {
    return number == SLOW || isHung(number);
  }

  String id() {
    return Integer.toString(number);
  }

  String path() {
    return "/v1/queues/" + queue + "/jobs/" + id();
  }

  /** The attempt that meets the job's fate. */
  int lastAttempt() {
    return FIRST_RUN + failures;
  }

  /** How long each run takes. Most take no time, so that a run can have many jobs. */
  Duration work() {
    return Duration.ofMillis(
        queue.equals(CAPPED) ? 100 : queue.equals(ORDERED) || number % 100 == 0 ? 10 : 0);
  }

  /** Null, empty and binary keys and values, and repeated headers of the same kinds. */
  @SuppressWarnings("NullAway") // It cannot see that another module's array may be null.
  Payload payload() {
    var random = random(~seed, number);
    List<Header> headers = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      headers.add(new Header("note", bytes(random, 8)));
    }
    byte[] key = queue.equals(ORDERED) ? ("line-" + line).getBytes(UTF_8) : bytes(random, 8);
    return new Payload(key, bytes(random, number % 5000 == 0 ? 200_000 : 200), headers);
  }

  private static byte @Nullable [] bytes(SplittableRandom random, int most) {
    int kind = random.nextInt(20);
    byte[] bytes = new byte[kind < 2 ? 0 : random.nextInt(most)];
    random.nextBytes(bytes);
    return kind == 0 ? null : bytes;
  }

  /** The intake record, written from the documented headers rather than with Reprise's client. */
  ProducerRecord<byte[], byte[]> toRecord() {
    Payload payload = payload();
    // A line keeps its partition when partitions are added. Some records are stamped 1970.
    var record =
        new ProducerRecord<byte[], byte[]>(
            Cluster.TOPICS.jobs(),
            queue.equals(ORDERED) ? line % Cluster.PARTITIONS : null,
            number % 1000 == 7 ? 0L : null,
            payload.key(),
            payload.value());
    payload.headers().forEach(header -> record.headers().add(header.name(), header.value()));
    Map.of(
            "queue",
            queue,
            "type",
            isHung(number) ? HUNG : isHealthy(number) ? HEALTHY : "default",
            "id",
            id(),
            "backoff",
            fate == Fate.INVALID ? "soon" : waitMillis + "ms",
            "max-attempts",
            Integer.toString(MAX_ATTEMPTS),
            "timeout",
            hangs() ? "1h" : "30s",
            "ignore",
            "obsolete",
            "ordered",
            Boolean.toString(queue.equals(ORDERED)))
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(h -> record.headers().add("reprise-" + h.getKey(), h.getValue().getBytes(UTF_8)));
    return record;
  }
}
