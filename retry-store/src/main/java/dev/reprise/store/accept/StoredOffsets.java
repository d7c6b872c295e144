package dev.reprise.store.accept;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** How far the schedulers' feeds have been stored in this database. */
@Component
public final class StoredOffsets {
  /**
   * Every record of the partition before {@code nextOffset} has been stored.
   *
   * @param topicId tells the topic from others that had its name; null if none was saved
   */
  public record StoredOffset(
      String topic, @Nullable Long topicId, int partition, long nextOffset) {}

  private final Sql sql;

  StoredOffsets(Database database) {
    sql = database.statementsOf(StoredOffsets.class);
  }

  /** A name for the database that changes at a restart, a failover or a restore. */
  public String incarnation() {
    return sql.named("incarnation").query(String.class).single();
  }

  public List<StoredOffset> read(String feed) {
    return sql.named("read").param("feed", feed).query(StoredOffset.class).list();
  }

  /** Gives false, and saves nothing, if the database is no longer that incarnation. */
  public boolean save(String feed, String incarnation, List<StoredOffset> bookmarks) {
    return sql.batch("save", bookmarks)
            .texts("topics", StoredOffset::topic)
            .longs("topicIds", StoredOffset::topicId)
            .ints("partitions", StoredOffset::partition)
            .longs("offsets", StoredOffset::nextOffset)
            .param("feed", feed)
            .param("incarnation", incarnation)
            .update()
        == bookmarks.size();
  }
}
