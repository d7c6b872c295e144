package dev.reprise.bench.workload;

import dev.reprise.bench.Setup;
import dev.reprise.store.Sql;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/**
 * Fills Reprise's tables with orders. Job n has the id {@code job-n}, the key {@code order-n}, the
 * MD5 of n as its trace id and, if n ends in 0, the tag {@code tag-n}.
 *
 * @param scanned the first so many are dead in the queue {@code json}, with values of 1 KB, and the
 *     next so many have succeeded in the queue {@code avro}
 * @param indexing how long the migration took to index them all
 */
record OrderStore(int jobs, int scanned, Duration indexing) {
  static final String SCHEMA =
      """
      {"type": "record", "name": "Order", "fields": [
        {"name": "orderId", "type": "string"},
        {"name": "customer", "type":
          {"type": "record", "name": "Customer", "fields": [{"name": "id", "type": "string"}]}},
        {"name": "status", "type": "string"},
        {"name": "note", "type": "string"}]}
      """;

  static OrderStore fill(Setup setup, int jobs, int scanned, int schemaId) {
    try (var pool = setup.pool()) {
      pool.setSchema("reprise");
      var sql = new Sql(pool, OrderStore.class);
      sql.named("prepare").param("jobs", jobs).param("scanned", scanned).update();
      Stream.of("jobs", "states")
          .parallel()
          .forEach(name -> sql.named(name).param("schemaId", schemaId).update());
      setup.database().execute("vacuum analyze");
      long start = System.nanoTime();
      new ResourceDatabasePopulator(new ClassPathResource("db/reprise/V7__finding_indexes.sql"))
          .execute(pool);
      Duration indexing = Duration.ofNanos(System.nanoTime() - start);
      setup.database().execute("checkpoint");
      return new OrderStore(jobs, scanned, indexing);
    }
  }
}
