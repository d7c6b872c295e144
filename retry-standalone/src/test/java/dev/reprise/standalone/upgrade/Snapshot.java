package dev.reprise.standalone.upgrade;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a release had stored at the end of {@link Scenario#arrange}, and what it had answered. */
record Snapshot(JsonNode answers, StoredTables tables, StoredTopics topics) {
  void save(Path file) throws IOException {
    // A line for each object in a list, so that the file can be read and compared.
    String json = JsonMapper.shared().writeValueAsString(this);
    Files.writeString(file, json.replace("},{", "},\n{").replace(":[{", ":[\n{") + "\n");
  }

  /**
   * Puts a saved snapshot on the test servers, under another topic prefix, and gives its answers.
   */
  static JsonNode restore(String saved, Database database, String prefix) throws Exception {
    String json = saved.replace("\"reprise.", "\"" + prefix + ".");
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", TestServers.kafka()))) {
      for (var identity : parse(json).topics.create(admin).entrySet()) {
        json = json.replace(identity.getKey().toString(), identity.getValue().toString());
      }
      Snapshot snapshot = parse(json);
      snapshot.topics.fill(TestServers.kafka(), admin);
      snapshot.tables.write(database);
      return snapshot.answers;
    }
  }

  private static Snapshot parse(String json) {
    return JsonMapper.shared().readValue(json, Snapshot.class);
  }
}
