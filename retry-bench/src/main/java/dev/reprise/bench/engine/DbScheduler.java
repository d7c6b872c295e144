package dev.reprise.bench.engine;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.FailureHandler.MaxRetriesFailureHandler;
import com.github.kagkarlsson.scheduler.task.FailureHandler.OnFailureRetryLater;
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
  private final int queues;

  DbScheduler(Setup setup, Shape shape, Handler handler) {
    setup.database().execute(SCHEMA);
    HikariDataSource pool = setup.pool();
    pool.addDataSourceProperty("reWriteBatchedInserts", "true");
    pool.setMaximumPoolSize(50);
    jdbc = JdbcClient.create(pool);
    queues = shape.queues();
    List<Task<?>> tasks = new ArrayList<>();
    for (int queue = 0; queue < queues; queue++) {
      tasks.add(
          Tasks.oneTime(Shape.queueName(queue), byte[].class)
              .onFailure(
                  new MaxRetriesFailureHandler<>(
                      shape.attempts() - 1, new OnFailureRetryLater<>(shape.backoff())))
              .execute((instance, context) -> handler.run(instance.getData())));
    }
    scheduler =
        Scheduler.create(pool, tasks)
            .threads(shape.concurrency() == 0 ? 100 : shape.concurrency())
            .pollUsingLockAndFetch(2.0, 6.0)
            .pollingInterval(Duration.ofMillis(10))
            .serializer(new PassThrough())
            .failureLogging(LogLevel.OFF, false)
            .build();
    scheduler.start();
    scheduler.pause();
  }

  @Override
  public void submit(List<byte[]> values) {
    for (int from = 0; from < values.size(); from += BATCH) {
      List<TaskInstance<?>> batch = new ArrayList<>();
      for (byte[] value : values.subList(from, Math.min(values.size(), from + BATCH))) {
        batch.add(instance(Values.jobOf(value) % queues, value));
      }
      scheduler.scheduleBatch(batch, Instant.now());
    }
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
