package dev.reprise.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.embedded.TestServers;
import dev.reprise.store.accept.Acceptor;
import dev.reprise.store.accept.NewJob;
import dev.reprise.store.dispatch.Claims;
import dev.reprise.store.job.LiveJob;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.StoredPolicy;
import dev.reprise.store.job.Transitions;
import dev.reprise.store.queue.Lane;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JobRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One store that tests share, each in lanes of its own, with no scheduler to move their jobs. */
final class TestStore {
  static final int LEASE = 7;
  static final int MAX_TYPES = 3;
  static final TestStore STORE = new TestStore();

  private final ConfigurableApplicationContext beans =
      Stores.start(
          TestServers.newDatabase(),
          "--reprise.store.max-queues=4",
          "--reprise.store.max-types=" + MAX_TYPES);

  final Database database = bean(Database.class);
  final Transitions transitions = bean(Transitions.class);
  final Lanes lanes = bean(Lanes.class);

  private TestStore() {}

  <T> T bean(Class<T> type) {
    return beans.getBean(type);
  }

  JdbcClient.StatementSpec sql(String statement, Object... parameters) {
    return bean(JdbcClient.class).sql(statement).params(parameters);
  }

  void write(Consumer<Instant> work) {
    database.write(now -> {
      work.accept(now);
      return now;
    });
  }

  /** A lane that a worker serves, in a new queue. */
  Lane newLane() {
    String queue = TestServers.uniqueName();
    lanes.serve(queue, List.of("t"));
    return lanes.open(queue, "t");
  }

  /** Stores jobs that are due now. With a key they are ordered. */
  List<Progress> accept(Lane lane, int jobs, int bytes, String key) {
    return database.write(now -> acceptWithin(now, lane, jobs, bytes, key));
  }

  List<Progress> acceptWithin(Instant now, Lane lane, int jobs, int bytes, String key) {
    List<NewJob> batch = new ArrayList<>();
    for (int i = 0; i < jobs; i++) {
      List<Header> headers =
          List.of(
              new Header("reprise-attempts-made", "0".getBytes(UTF_8)),
              new Header("reprise-ordered", String.valueOf(key != null).getBytes(UTF_8)));
      JobRequest request =
          JobRequest.read(
              new Payload(key == null ? null : key.getBytes(UTF_8), new byte[bytes], headers));
      String id = UUID.randomUUID().toString();
      batch.add(new NewJob(lane, id, request, StoredPolicy.of(request.policy()), null, null));
    }
    return progressOf(bean(Acceptor.class).accept(batch, now, UnaryOperator.identity()).pending());
  }

  List<Progress> claim(Lane lane, int jobs) {
    return claim(List.of(share(lane, jobs, Long.MAX_VALUE)), Long.MAX_VALUE);
  }

  List<Progress> claim(List<Claims.Share> shares, long bytes) {
    return progressOf(database.write(_ -> bean(Claims.class).due(LEASE, shares, bytes)));
  }

  static Claims.Share share(Lane lane, int jobs, long bytes) {
    return new Claims.Share(lane.id(), 0, System.currentTimeMillis() + 60_000, jobs, bytes);
  }

  /** From the counts that triggers keep. */
  long count(Lane lane, String state) {
    return sql(
            "select coalesce(sum(jobs), 0) from lane_count where lane = ? and state = ?",
            lane.id(),
            state)
        .query(Long.class)
        .single();
  }

  /** Runs the work on this many threads at once, and throws what any of them throws. */
  static void race(int threads, IntConsumer work) {
    try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
      IntStream.range(0, threads)
          .mapToObj(thread -> CompletableFuture.runAsync(() -> work.accept(thread), executor))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private static List<Progress> progressOf(List<LiveJob> jobs) {
    return jobs.stream().map(LiveJob::progress).toList();
  }
}
