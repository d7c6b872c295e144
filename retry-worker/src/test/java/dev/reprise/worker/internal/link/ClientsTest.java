package dev.reprise.worker.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientsTest {
  private static final Map<String, Object> NONE = Map.of();

  @Test
  void whatTheApplicationSaysOfBrokersAndNetworkIsKept() {
    Map<String, Object> producer =
        Map.of(
            "compression.type", "none",
            "batch.size", 16_384,
            "max.request.size", "1046528",
            "request.timeout.ms", "60000");
    var clients =
        new Clients(Map.of("receive.buffer.bytes", "65536"), Map.of(), producer, Map.of());

    assertThat(clients.producerSettings()).containsAllEntriesOf(producer);
    assertThat(clients.memberSettings("g", "c")).containsEntry("receive.buffer.bytes", "65536");
  }

  @Test
  void theWorkersOwnSettingsComeFirstAndItsDefaultsLast() {
    var both =
        new Clients(
            NONE, Map.of(), Map.of("compression.type", "gzip"), Map.of("compression.type", "zstd"));

    assertThat(both.producerSettings()).containsEntry("compression.type", "zstd");
    assertThat(new Clients(NONE, Map.of(), NONE, Map.of()).producerSettings())
        .containsEntry("compression.type", "lz4");
  }
}
