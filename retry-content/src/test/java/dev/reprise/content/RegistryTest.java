package dev.reprise.content;

import static dev.reprise.content.Fixtures.REGISTRY;
import static dev.reprise.content.Fixtures.contents;
import static dev.reprise.content.Fixtures.decoded;
import static dev.reprise.content.Fixtures.set;
import static dev.reprise.content.Fixtures.valued;
import static dev.reprise.embedded.StandInRegistry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.reprise.content.registry.Part;
import dev.reprise.content.registry.RegistryProperties;
import dev.reprise.content.registry.RegistryUnavailableException;
import dev.reprise.embedded.StandInRegistry;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.Payload;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RegistryTest {
  private static final byte[] JSON = "{\"a\": 1.50}".getBytes(UTF_8);
  private static final Duration LONG = Duration.ofSeconds(30);

  private HttpServer server;

  private URI serve(HttpHandler handler) throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", handler);
    server.start();
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/apis/ccompat/");
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.stop(0);
    }
  }

  private static String problem(Contents contents, int id) {
    return contents.decode(valued(framed(id, JSON)), Part.VALUE).problem();
  }

  @Test
  void jsonWithASchemaKeepsItsPrefixAndNeedsNoReference() {
    int id =
        REGISTRY.register(
            "json", "JSON", "{}", new StandInRegistry.Reference("other.json", "missing"));
    assertThat(decoded(framed(id, JSON)))
        .isEqualTo(new Decoded("json", id, null, "{\"a\":1.50}", null));
    assertThat(set(framed(id, JSON), "/b", "2"))
        .isEqualTo(framed(id, "{\"a\": 1.50,\"b\":2}".getBytes(UTF_8)));
  }

  @Test
  void aSchemaThatIsMissingOrBrokenGivesTheReason() {
    assertThat(decoded(framed(9999, JSON)).problem())
        .isEqualTo("the schema registry has no schema 9999");
    assertThatThrownBy(() -> set(framed(9999, JSON), "/a", "1"))
        .isInstanceOf(InvalidFieldException.class);
    assertThat(decoded(framed(REGISTRY.register("bad", "AVRO", "{"), JSON)).problem())
        .contains("not valid Avro");
    assertThat(decoded(framed(REGISTRY.register("worse", "PROTOBUF", "message {"), JSON)).problem())
        .contains("cannot be read");
    assertThat(decoded(JSON)).isNull();
    assertThat(decoded(new byte[] {0, 0, 0, 0, 0, 0, 0, 7})).isNull();
    assertThat(contents(null).decode(valued(framed(1, JSON)), Part.VALUE)).isNull();
  }

  @Test
  void anOutageIsNoVerdictOnAValueAndSparesKnownSchemas() {
    try (var registry = new StandInRegistry()) {
      Contents contents = contents(registry.url());
      int known = registry.register("known", "JSON", "{}");
      int other = registry.register("other", "JSON", "{}");
      assertThat(problem(contents, known)).isNull();
      registry.setDown(true);

      assertThat(problem(contents, known)).isNull();
      assertThat(problem(contents, other)).isEqualTo("the schema registry answers with status 500");
      Payload payload = valued(framed(other, JSON));
      assertThatThrownBy(() -> contents.filter(null, null, "value.a > 1").test(payload))
          .isInstanceOf(RegistryUnavailableException.class);
      assertThatThrownBy(() -> contents.editor(Map.of(), List.of("/a")).apply(payload))
          .isInstanceOf(RegistryUnavailableException.class);

      registry.setDown(false);
      await().until(() -> problem(contents, other) == null);
    }
  }

  @Test
  void credentialsGoToTheRegistryAndNoRedirectIsFollowed() throws IOException {
    List<String> calls = new CopyOnWriteArrayList<>();
    URI url =
        serve(exchange -> {
          calls.add(
              exchange.getRequestURI()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.getResponseHeaders().set("Location", "/elsewhere");
          exchange.sendResponseHeaders(307, -1);
          exchange.close();
        });

    assertThat(problem(new Contents(new RegistryProperties(url, "me", "pw", null, LONG)), 1))
        .contains("redirects");
    assertThat(problem(new Contents(new RegistryProperties(url, null, null, "t\n", LONG)), 2))
        .contains("redirects");
    assertThat(calls)
        .containsExactly(
            "/apis/ccompat/schemas/ids/1 Basic bWU6cHc=", "/apis/ccompat/schemas/ids/2 Bearer t");
  }

  @Test
  void aWrongAddressOrAStalledAnswerIsAnOutage() throws IOException {
    URI url =
        serve(exchange -> {
          boolean stall = exchange.getRequestURI().getPath().endsWith("1");
          exchange.sendResponseHeaders(stall ? 200 : 404, stall ? 100 : -1);
        });
    assertThat(problem(contents(url), 2)).contains("check reprise.schema-registry.url");
    assertThat(
            problem(
                new Contents(new RegistryProperties(url, null, null, null, Duration.ofMillis(100))),
                1))
        .contains("does not answer in time");
  }

  @Test
  void settingsThatCannotWorkAreRefusedWithoutQuotingSecrets() {
    for (String url :
        List.of("registry:8081", "http://a:1,http://b:1", "http://me:secret@a", "http://a?b")) {
      assertThatThrownBy(() -> new RegistryProperties(URI.create(url), null, null, null, LONG))
          .hasMessageStartingWith("reprise.schema-registry.url")
          .hasMessageNotContaining("secret");
    }
  }
}
