package dev.reprise.store.upkeep;

import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.queue.Lane;
import dev.reprise.store.queue.Lanes;
import dev.reprise.wire.internal.DeathNotice;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** The deaths that have not been announced yet. */
@Component
public final class DeathNotices {
  private final Database database;
  private final Sql sql;
  private final Lanes lanes;

  DeathNotices(Database database, Lanes lanes) {
    this.database = database;
    this.lanes = lanes;
    sql = database.statementsOf(DeathNotices.class);
  }

  /** Hands over the oldest notices and gives their number. They stay if the announcer throws. */
  public int announce(int limit, Consumer<List<DeathNotice>> announcer) {
    return database.write(now -> {
      List<DeathNotice> notices =
          sql.named("take").param("limit", limit).query((row, _) -> read(row)).list();
      announcer.accept(notices);
      return notices.size();
    });
  }

  private DeathNotice read(ResultSet row) throws SQLException {
    Lane lane = lanes.get(row.getInt(1));
    return new DeathNotice(
        lane.queue(),
        row.getString(2),
        lane.type(),
        row.getString(3),
        row.getInt(4),
        row.getString(5),
        row.getObject(6, OffsetDateTime.class).toInstant());
  }
}
