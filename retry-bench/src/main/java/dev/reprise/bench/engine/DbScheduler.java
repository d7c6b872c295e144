package dev.reprise.bench.engine;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.FailureHandler;
import com.github.kagkarlsson.scheduler.task.FailureHandler.MaxRetriesFailureHandler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariDataSource;
import dev.reprise.bench.Setup;
import dev.reprise.embedded.Waits;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Gatherers;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.springframework.jdbc.core.simple.JdbcClient;

/** db-scheduler at its fastest settings. Its queues are task names, which share one table. */
final class DbScheduler implements StoringEngine {
  private static final int BATCH = 1000;

  // The table that the library expects, without the index that only priorities need.
  private static final String SCHEMA =
      """
      create table scheduled_tasks (
        task_name text not null, task_instance text not null, task_data bytea,
        execution_time timestamptz not null, picked boolean not null, picked_by text,
        last_success timestamptz, last_failure timestamptz, consecutive_failures int,
        last_heartbeat timestamptz, version bigint not null, priority smallint,
        primary key (task_name, task_instance));
      create index on scheduled_tasks (execution_time);
      create index on scheduled_tasks (last_heartbeat)
      """;

  private static final String STORE =
      """
      insert into scheduled_tasks
        (task_name, task_instance, task_data, execution_time, picked, version)
      select 'default', 'job-' || n, int4send(n) || substr(?, n % 4096 * 256 + 1, 252), ?, false, 1
      from generate_series(?, ?) n;
      analyze scheduled_tasks
      """;

  private final JdbcClient jdbc;
  private final Scheduler scheduler;
  private final Shape shape;
  private final int queues;

  DbScheduler(Setup setup, Shape shape, Handler handler) {
    setup.database().execute(SCHEMA);
    HikariDataSource pool = setup.pool();
    pool.addDataSourceProperty("reWriteBatchedInserts", "true");
    pool.setMaximumPoolSize(50);
    jdbc = JdbcClient.create(pool);
    this.shape = shape;
    queues = shape.queues();
    List<Task<?>> tasks = new ArrayList<>();
    for (int queue = 0; queue < queues; queue++) {
      tasks.add(
          Tasks.oneTime(Shape.queueName(queue), byte[].class)
              .onFailure(retries(shape))
              .execute((instance, context) -> handler.run(instance.getData())));
    }
    // Slow handlers do best with fewer jobs fetched ahead of them.
    boolean slow = !handler.takes().isZero();
    scheduler =
        Scheduler.create(pool, tasks)
            .threads(shape.concurrency() == 0 ? 100 : shape.concurrency())
            .pollUsingLockAndFetch(slow ? 1.0 : 2.0, slow ? 4.0 : 6.0)
            .pollingInterval(Duration.ofMillis(10))
            .serializer(new PassThrough())
            .failureLogging(LogLevel.OFF, false)
            .build();
    scheduler.start();
    scheduler.pause();
    if (shape.arrival() == Shape.Arrival.CONSUMED) {
      new PlainConsumers(setup, records -> scheduleFailures(records, handler))
          .read(SourceTopics.of(setup, shape).create(setup));
    }
  }

  private static FailureHandler<byte[]> retries(Shape shape) {
    int madeElsewhere = shape.arrival() == Shape.Arrival.NEW ? 0 : 1;
    return new MaxRetriesFailureHandler<>(
        shape.attempts() - 1 - madeElsewhere,
        (failed, operations) -> {
          int attempt = madeElsewhere + failed.getExecution().consecutiveFailures + 1;
          operations.reschedule(failed, Instant.ofEpochMilli(shape.dueAfter(attempt)));
        });
  }

  /** Runs a poll's records, and stores its failures with one statement. */
  private CompletableFuture<?> scheduleFailures(
      ConsumerRecords<byte[], byte[]> records, Handler handler) {
    List<byte[]> failed = new ArrayList<>();
    for (var record : records) {
      if (!handler.succeeds(record.value())) {
        failed.add(record.value());
      }
    }
    if (!failed.isEmpty()) {
      insert(failed, Instant.ofEpochMilli(shape.dueAfter(1)));
    }
    return CompletableFuture.completedFuture(true);
  }

  @Override
  public void submit(List<byte[]> values) {
    batches(values).forEach(batch -> insert(batch, Instant.now()));
  }

  @Override
  public void submitFailed(List<byte[]> values, IntFunction<? extends Exception> failure) {
    for (List<byte[]> batch : batches(values)) {
      for (byte[] value : batch) {
        var _ = failure.apply(Values.jobOf(value));
      }
      insert(batch, Instant.ofEpochMilli(shape.dueAfter(1)));
    }
  }

  private static List<List<byte[]>> batches(List<byte[]> values) {
    return values.stream().gather(Gatherers.windowFixed(BATCH)).toList();
  }

  private void insert(List<byte[]> values, Instant due) {
    List<TaskInstance<?>> batch = new ArrayList<>();
    values.forEach(value -> batch.add(instance(Values.jobOf(value) % queues, value)));
    scheduler.scheduleBatch(batch, due);
  }

  @Override
  public void schedule(byte[] value, Instant due) {
    scheduler.scheduleBatch(List.<TaskInstance<?>>of(instance(queues - 1, value)), due);
  }

  @Override
  public void store(int first, int count, Instant due) {
    jdbc.sql(STORE).params(Values.NOISE, Timestamp.from(due), first, first + count - 1).update();
    jdbc.sql("checkpoint").update();
  }

  @Override
  public void awaitRecorded() {
    // It keeps no history: a job that has ended is a row that has gone.
    Waits.until(
        "db-scheduler's table to empty",
        () ->
            jdbc.sql("select min(execution_time) is null from scheduled_tasks")
                .query(Boolean.class)
                .single());
  }

  @Override
  public void setResting(boolean resting) {
    if (resting) {
      scheduler.pause();
    } else {
      scheduler.resume();
    }
  }

  private static TaskInstance<byte[]> instance(int queue, byte[] value) {
    return new TaskInstance<>(Shape.queueName(queue), Values.idOf(Values.jobOf(value)), value);
  }

  private static final class PassThrough implements Serializer {
    @Override
    public byte[] serialize(Object data) {
      return (byte[]) data;
    }

    @Override
    public <T> T deserialize(Class<T> type, byte[] data) {
      return type.cast(data);
    }
  }
}
