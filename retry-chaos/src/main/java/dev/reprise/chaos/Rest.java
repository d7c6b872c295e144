package dev.reprise.chaos;

import dev.reprise.embedded.Waits;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Calls one service over HTTP. */
final class Rest {
  /** The status is 0 if no answer came. */
  record Reply(int status, JsonNode body) {}

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final int TRIES = 20;

  private final int port;
  private final String token;

  Rest(int port, String token) {
    this.port = port;
    this.token = token;
  }

  Reply call(String method, String path, @Nullable String json) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .timeout(Duration.ofSeconds(20))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(json == null ? "" : json))
            .build();
    try {
      var response = HTTP.send(request, HttpResponse.BodyHandlers.ofByteArray());
      return new Reply(response.statusCode(), JsonMapper.shared().readTree(response.body()));
    } catch (IOException e) {
      return new Reply(0, MissingNode.getInstance());
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  JsonNode get(String path) {
    return insist("GET", path, null);
  }

  /** For a call that is safe to repeat, and must succeed. */
  JsonNode insist(String method, String path, @Nullable String json) {
    for (int tries = 1; ; tries++) {
      Reply reply = call(method, path, json);
      if (reply.status() / 100 == 2) {
        return reply.body();
      }
      if (tries == TRIES) {
        throw new IllegalStateException(method + " " + path + " gives " + reply);
      }
      Waits.forDuration(Duration.ofMillis(500));
    }
  }

  /** Passes on the result of a poll, after a rest if it is false: polls must not be the load. */
  static boolean answers(boolean result) {
    Waits.forDuration(Duration.ofMillis(result ? 0 : 200));
    return result;
  }
}
