package dev.reprise.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConsoleSessionsIT extends ConsoleTest {
  @Test
  void requestsAtOnceInOneSessionAllSucceed() {
    submit("{'id': 'j'}");
    signIn(ADMIN);
    String form = "paused=true&_csrf=" + field(page("/console"), "_csrf");

    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int round = 0; round < 5; round++) {
        var replies =
            Stream.generate(() ->
                    CompletableFuture.supplyAsync(
                        () -> sendRaw("/console/queues/" + queue + "/pause", form), threads))
                .limit(4)
                .toList();
        replies.forEach(reply -> html(reply.join(), 200));
      }
    }

    assertThat(get("/v1/audit?queue=" + queue).each("action")).containsOnlyOnce("queue.change");
  }

  @Test
  void aProvidersSignInAndASelectionWorkAcrossTwoCopiesBehindAProxy() throws IOException {
    submitDead("j", "E", "m");
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    try (var second = start(settings());
        var upstream = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      List<String> copies =
          List.of(
              url(""),
              "http://127.0.0.1:" + second.getEnvironment().getProperty("local.server.port"));
      var calls = new AtomicInteger();
      proxy.createContext(
          "/", call -> forward(call, copies.get(calls.getAndIncrement() % 2), upstream));
      proxy.start();
      String outside = "http://127.0.0.1:" + proxy.getAddress().getPort();
      Function<String, HttpRequest.Builder> at =
          path -> HttpRequest.newBuilder(URI.create(outside + path));

      send(browser, at.apply("/console/dlq/replay?queue=" + queue).build());
      var signedIn =
          browser
              .sendAsync(
                  at.apply("/oauth2/authorization/sso").build(),
                  HttpResponse.BodyHandlers.ofString())
              .join();
      assertThat(signedIn.uri().toString()).startsWith(outside + "/console/dlq/replay");
      String form =
          "_csrf="
              + field(signedIn.body(), "_csrf")
              + "&selection="
              + field(signedIn.body(), "selection");
      Reply discarded =
          send(
              browser,
              at.apply("/console/dlq/discard")
                  .header("Content-Type", "application/x-www-form-urlencoded")
                  .POST(HttpRequest.BodyPublishers.ofString(form))
                  .build());

      assertThat(html(discarded, 200)).contains("Discarded 1 job.", ">ada<");
    } finally {
      proxy.stop(0);
    }
  }

  private static void forward(HttpExchange call, String copy, HttpClient client)
      throws IOException {
    var request =
        HttpRequest.newBuilder(URI.create(copy + call.getRequestURI()))
            .method(
                call.getRequestMethod(),
                HttpRequest.BodyPublishers.ofByteArray(call.getRequestBody().readAllBytes()))
            .header("X-Forwarded-Proto", "http")
            .header("X-Forwarded-Port", "" + call.getLocalAddress().getPort());
    for (String name : List.of("Cookie", "Content-Type")) {
      call.getRequestHeaders()
          .getOrDefault(name, List.of())
          .forEach(value -> request.header(name, value));
    }
    Reply reply = send(client, request.build());
    for (String name : List.of("Set-Cookie", "Location", "Content-Type")) {
      reply.headers().allValues(name).forEach(value -> call.getResponseHeaders().add(name, value));
    }
    call.sendResponseHeaders(reply.status(), 0);
    call.getResponseBody().write(reply.body().getBytes(UTF_8));
    call.close();
  }
}
