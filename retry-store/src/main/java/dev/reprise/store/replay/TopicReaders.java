package dev.reprise.store.replay;

import static java.util.stream.Collectors.toMap;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.job.Jobs;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.springframework.stereotype.Component;

/** How the API, which has no connection to Kafka, asks a scheduler who consumes a topic. */
@Component
public final class TopicReaders {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final Duration POLL = Duration.ofMillis(25);

  private final Sql sql;

  TopicReaders(Database database) {
    sql = database.statementsOf(TopicReaders.class);
  }

  /** The consumer groups of each topic. A topic is left out if no answer comes in a few seconds. */
  public Map<String, List<String>> ask(List<String> topics) {
    sql.batch("ask", topics).texts("topics", topic -> topic).update();
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!Collections.disjoint(questions(), topics) && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    return sql
        .batch("answers", topics)
        .texts("topics", topic -> topic)
        .query((row, _) -> Map.entry(row.getString(1), Jobs.list(row.getArray(2))))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The topics that someone is waiting to hear about. */
  public List<String> questions() {
    return sql.named("questions").query((row, _) -> row.getString(1)).list();
  }

  public void answer(String topic, Collection<String> groups) {
    sql.named("answer")
        .param("topic", topic)
        .param("groups", groups.toArray(String[]::new))
        .update();
  }
}
