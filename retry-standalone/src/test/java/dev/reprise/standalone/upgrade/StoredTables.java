package dev.reprise.standalone.upgrade;

import dev.reprise.embedded.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Every row and sequence of a database. Flyway's own table is among them, so a released migration
 * that has been edited fails its checksum.
 */
record StoredTables(String schema, Map<String, JsonNode> rows, Map<String, Long> sequences) {
  static StoredTables read(Connection connection) {
    JdbcClient sql = on(connection);
    Map<String, JsonNode> rows = new TreeMap<>();
    for (String table :
        sql.sql("select tablename from pg_tables where schemaname = 'reprise'")
            .query(String.class)
            .list()) {
      String all = "select coalesce(json_agg(t), '[]')::text from reprise." + table + " t";
      rows.put(table, JsonMapper.shared().readTree(sql.sql(all).query(String.class).single()));
    }
    Map<String, Long> sequences = new TreeMap<>();
    sql.sql(
            "select sequencename, last_value from pg_sequences where schemaname = 'reprise' and last_value is not null")
        .query(row -> {
          sequences.put(row.getString(1), row.getLong(2));
        });
    String schema =
        sql.sql("select max(version::int)::text from reprise.flyway_schema_history")
            .query(String.class)
            .single();
    return new StoredTables(schema, rows, sequences);
  }

  void write(Database database) throws SQLException {
    Flyway.configure()
        .dataSource(database.url(), database.user(), database.password())
        .locations("classpath:db/reprise")
        .defaultSchema("reprise")
        .target(schema)
        .load()
        .migrate();
    try (Connection connection = database.connect()) {
      JdbcClient sql = on(connection);
      // The rows already hold what the triggers did.
      sql.sql("set search_path = reprise; set session_replication_role = replica").update();
      sql.sql("truncate " + String.join(", ", rows.keySet())).update();
      rows.forEach((table, json) -> {
        String columns =
            sql.sql(
                    "select string_agg(quote_ident(attname), ', ') from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped and attgenerated = ''")
                .param(table)
                .query(String.class)
                .single();
        sql.sql(
                "insert into %s (%s) overriding system value select %2$s from json_populate_recordset(null::%1$s, ?::json)"
                    .formatted(table, columns))
            .param(json.toString())
            .update();
      });
      sequences.forEach((name, last) ->
          sql.sql("select setval(?::regclass, ?)").params(name, last).query().singleRow());
    }
  }

  private static JdbcClient on(Connection connection) {
    return JdbcClient.create(new SingleConnectionDataSource(connection, true));
  }
}
