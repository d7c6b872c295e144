package dev.reprise.store.queue;

import static dev.reprise.wire.Names.DEFAULT;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.Sql;
import dev.reprise.store.StoreProperties;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Finds lanes, and creates them and their queues within the configured bounds. */
@Component
public final class Lanes {

  /** Short, so that nothing is remembered across a restore of the database. */
  private static final Duration MEMORY = Duration.ofSeconds(5);

  private record Name(String queue, String type) {}

  private final Database database;
  private final Sql sql;
  private final StoreProperties limits;
  private final LoadingCache<Integer, Lane> byId;
  private final Cache<Name, Optional<Lane>> byName =
      Caffeine.newBuilder().expireAfterWrite(MEMORY).maximumSize(50_000).build();

  Lanes(Database database, StoreProperties limits) {
    this.database = database;
    this.limits = limits;
    sql = database.statementsOf(Lanes.class);
    byId =
        Caffeine.newBuilder()
            .expireAfterWrite(MEMORY)
            .build(id -> sql.named("by-id").param("id", id).query(Lane.class).single());
  }

  public Lane get(int id) {
    return byId.get(id);
  }

  /** The lane, created if need be. Throws {@link InvalidFieldException} past a bound. */
  public Lane open(String queue, String type) {
    Optional<Lane> lane = find(queue, type);
    if (lane.isPresent()) {
      return lane.get();
    }
    if (find(queue, DEFAULT).isEmpty()) {
      throw new InvalidFieldException(
          "queue",
          "there are already %d queues; use one of them, or raise reprise.store.max-queues"
              .formatted(limits.maxQueues()));
    }
    throw new InvalidFieldException(
        "type",
        "the queue already has %d types; use one of them, or raise reprise.store.max-types"
            .formatted(limits.maxTypes()));
  }

  /** The lane or, past a bound, the nearest one that can exist. */
  public Lane nearest(String queue, String type) {
    return find(queue, type).or(() -> find(queue, DEFAULT)).orElseGet(() -> open(DEFAULT, DEFAULT));
  }

  /** Creates the queue if need be. Throws {@link InvalidFieldException} past the bound. */
  public void openQueue(String queue) {
    open(queue, DEFAULT);
  }

  private Optional<Lane> find(String queue, String type) {
    return byName.get(new Name(queue, type), name -> read(name).or(() -> create(name)));
  }

  private Optional<Lane> read(Name name) {
    return sql.named("by-name").paramSource(name).query(Lane.class).optional();
  }

  private Optional<Lane> create(Name name) {
    return database.write(now -> {
      sql.named("lock").query().singleRow();
      for (String statement : List.of("create-queue", "create-lane")) {
        sql.named(statement)
            .param("queue", name.queue())
            .param("type", name.type())
            .param("maxQueues", limits.maxQueues())
            .param("maxTypes", limits.maxTypes())
            .update();
      }
      return read(name);
    });
  }
}
