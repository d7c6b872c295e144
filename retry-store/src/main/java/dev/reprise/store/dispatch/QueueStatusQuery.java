package dev.reprise.store.dispatch;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.dispatch.QueueStatus.LaneStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** The state of all queues, as dispatch needs it. */
@Component
public final class QueueStatusQuery {
  private final Sql sql;

  QueueStatusQuery(Database database) {
    sql = database.statementsOf(QueueStatusQuery.class);
  }

  /**
   * Reads every queue.
   *
   * @param floors for some lanes, a time before which no job is due. It spares the search the index
   *     entries of claimed jobs, which an old snapshot keeps alive.
   */
  public Collection<QueueStatus> take(Map<Integer, Long> floors) {
    Map<String, QueueStatus> queues = new HashMap<>();
    RowCallbackHandler reader = row -> read(row, queues);
    sql.named("take")
        .param("lanes", floors.keySet().toArray(Integer[]::new))
        .param("floors", floors.values().toArray(Long[]::new))
        .query(reader);
    return queues.values();
  }

  public void setWorkers(String queue, int workers) {
    sql.named("set-workers").param("queue", queue).param("workers", workers).update();
  }

  private static void read(ResultSet row, Map<String, QueueStatus> queues) throws SQLException {
    QueueStatus queue = queues.get(row.getString(1));
    if (queue == null) {
      queue =
          new QueueStatus(
              row.getString(1),
              row.getBoolean(2),
              row.getObject(3, Double.class),
              row.getObject(4, Integer.class),
              row.getBoolean(5)
                  ? new Breaker.Settings(
                      row.getDouble(6), row.getInt(7), row.getDouble(8), row.getInt(9))
                  : null,
              new ArrayList<>());
      queues.put(queue.name(), queue);
    }
    Integer lane = row.getObject(10, Integer.class);
    if (lane != null) {
      queue
          .lanes()
          .add(
              new LaneStatus(
                  lane,
                  row.getInt(11),
                  row.getObject(12, Long.class),
                  queue.breaker() == null
                      ? Breaker.State.CLOSED
                      : Breaker.State.of(row.getString(13)),
                  row.getLong(14),
                  row.getObject(15, Long.class)));
    }
  }
}
