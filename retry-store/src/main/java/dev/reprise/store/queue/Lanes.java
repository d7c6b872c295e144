package dev.reprise.store.queue;

import static dev.reprise.wire.internal.Names.DEFAULT;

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

/**
 * Finds lanes, and creates them and their queues. Only those that no worker serves are bounded in
 * number.
 */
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
          "there are already %d queues with jobs and no worker; start a worker for this one, clear some out, or raise reprise.store.max-queues"
              .formatted(limits.maxQueues()));
    }
    throw new InvalidFieldException(
        "type",
        "the queue already has %d types with jobs and no handler; add a handler for this one, clear some out, or raise reprise.store.max-types"
            .formatted(limits.maxTypes()));
  }

  /** The lane or, past a bound, the nearest one that can exist. */
  public Lane nearest(String queue, String type) {
    return find(queue, type).or(() -> find(queue, DEFAULT)).orElseGet(() -> open(DEFAULT, DEFAULT));
  }

  /** Creates a queue that a worker or an admin asks for, however many there are. */
  public void openQueue(String queue) {
    sql.named("open-queue").param("queue", queue).update();
    byName.invalidate(new Name(queue, DEFAULT));
  }

  /** Creates the lanes that a worker has handlers for, however many there are. */
  public void serve(String queue, List<String> types) {
    openQueue(queue);
    for (String statement : List.of("create-served", "set-served")) {
      sql.named(statement)
          .param("queue", queue)
          .param("types", types.toArray(String[]::new))
          .update();
    }
    types.forEach(type -> byName.invalidate(new Name(queue, type)));
  }

  /** Notes that a worker has run a job of the lane. */
  public void setServed(Lane lane) {
    sql.named("set-served")
        .param("queue", lane.queue())
        .param("types", new String[] {lane.type()})
        .update();
  }

  /** Holds the lane until a worker takes one of its jobs, or lists its type. */
  public void setUnhandled(Lane lane) {
    sql.named("set-unhandled").param("lane", lane.id()).update();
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
