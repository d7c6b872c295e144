package dev.reprise.standalone.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.embedded.Database;
import dev.reprise.embedded.TestServers;
import dev.reprise.standalone.Product;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

/** Opens what each released format stored. {@link LiveUpgradeIT} writes the snapshots. */
class UpgradeIT {
  @ParameterizedTest
  @ValueSource(strings = "format-1.json")
  void whatAReleaseStoredOpensWholeAndEachJobEndsRightly(String snapshot) throws Exception {
    Database database = TestServers.newDatabase();
    String prefix = TestServers.uniqueName();
    String saved = new ClassPathResource(snapshot, UpgradeIT.class).getContentAsString(UTF_8);
    JsonNode answers = Snapshot.restore(saved, database, prefix);

    try (var endpoint = new Endpoint()) {
      endpoint.upgrade();
      Map<String, Object> settings = new HashMap<>(database.springProperties());
      settings.put("reprise.topic-prefix", prefix);
      settings.put("reprise.worker.queues", String.join(",", Scenario.QUEUES));
      settings.put("reprise.worker.handlers.default.http.url", endpoint.url());
      // The snapshot grows older.
      settings.put("reprise.scheduler.retention", "36500d");
      settings.put("reprise.api.audit-retention", "36500d");
      try (Product product = Product.start(settings)) {
        new Scenario(product.rest(), endpoint).verify(answers);
      }
    }
  }
}
