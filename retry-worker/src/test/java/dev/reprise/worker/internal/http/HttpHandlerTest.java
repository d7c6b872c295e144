package dev.reprise.worker.internal.http;

import static dev.reprise.worker.StandIn.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.reprise.policy.Failure;
import dev.reprise.policy.Failure.Verdict;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.worker.Direct;
import dev.reprise.worker.TestJob;
import dev.reprise.worker.internal.invoke.Invocation;
import dev.reprise.worker.internal.invoke.Result;
import dev.reprise.worker.internal.invoke.Route;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hc.core5.http.message.BasicHttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpHandlerTest {
  private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

  private record Seen(String method, String uri, Headers headers, String body, int port) {}

  private final List<Seen> seen = new CopyOnWriteArrayList<>();
  private final List<HttpHandler> handlers = new ArrayList<>();
  private volatile com.sun.net.httpserver.HttpHandler answer =
      exchange -> reply(exchange, 200, "fine");
  private HttpServer server;
  private String url;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          seen.add(
              new Seen(
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().toString(),
                  exchange.getRequestHeaders(),
                  body,
                  exchange.getRemoteAddress().getPort()));
          answer.handle(exchange);
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
  }

  @AfterEach
  void stop() {
    handlers.forEach(HttpHandler::close);
    server.stop(0);
  }

  @Test
  void postsTheValueWithOneIdempotencyKeyForAllAttemptsOverPooledConnections() {
    HttpHandler handler = handler(url);
    for (int attempt = 2; attempt < 12; attempt++) {
      Result result = Direct.call(handler, job().id("order/42 é%").number(attempt).value(" {}"));
      assertThat(result.bytes()).asString(UTF_8).isEqualTo("fine");
    }
    Direct.call(handler, job());

    Seen first = seen.get(0);
    assertThat(first.method() + first.body()).isEqualTo("POST {}");
    assertThat(first.headers().getFirst("Content-Type")).isEqualTo("application/json");
    assertThat(first.headers().getFirst("Reprise-Id")).isEqualTo("order/42%20%C3%A9%25");
    assertThat(seen.get(1).headers().getFirst("Reprise-Attempt")).isEqualTo("3");
    assertThat(seen.stream().map(s -> s.headers().getFirst("Idempotency-Key")).distinct())
        .hasSize(2);
    assertThat(seen.stream().map(Seen::port).distinct()).hasSizeLessThan(seen.size());
  }

  @ParameterizedTest
  @CsvSource({
    "302,false",
    "400,false",
    "401,false",
    "404,false",
    "408,true",
    "409,true",
    "425,true",
    "429,true",
    "500,true",
    "503,true"
  })
  void sendsOnceAndJudgesTheStatus(int status, boolean retryable) {
    answer =
        exchange -> {
          exchange.getResponseHeaders().add("Location", url + "/elsewhere");
          reply(exchange, status, "why");
        };

    Result result = Direct.call(handler(url), job());

    assertThat(result.failure().name()).isEqualTo("http-" + status);
    assertThat(result.failure().verdict())
        .isEqualTo(retryable ? Verdict.RETRYABLE : Verdict.PERMANENT_UNLESS_LISTED);
    assertThat(result.bytes()).asString(UTF_8).isEqualTo("why");
    assertThat(seen).hasSize(1);
  }

  @Test
  void heedsRetryAfter() {
    answer =
        exchange -> {
          exchange.getResponseHeaders().add("Retry-After", "120");
          reply(exchange, 429, "");
        };

    assertThat(Direct.call(handler(url), job()).failure().minDelay()).hasMinutes(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Sun, 06 Nov 1994 08:50:07 GMT|PT30S",
        "99999999999999999999999|P36500D",
        "119.5|PT119.5S",
        "+1.2e2|PT2M",
        "\"120\"|PT2M",
        "60, 120|PT2M",
        "120s|PT2M",
        "2 Minutes|PT2M",
        "PT2M|PT2M",
        "sun, 6 nov 1994 09:50:07 +0100|PT30S",
        "Sun, 06 Nov 1994 08:50:07 UTC|PT30S",
        "Sun Nov  6 08:50:07 1994|PT30S",
        "1994-11-06T08:50:07.5Z|PT30.5S",
        "NaN|",
        "soon|",
        "-5|"
      })
  void readsRetryAfterAgainstTheServersDate(String text, Duration expected) {
    var response = new BasicHttpResponse(503);
    response.addHeader("Date", "Sun, 06 Nov 1994 08:49:37 GMT");
    response.addHeader("Retry-After", text);

    assertThat(RetryAfter.of(response)).isEqualTo(Optional.ofNullable(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "Retry-After, 1799999999.5, PT29.5S",
    "Retry-After, 1800000000000, PT30S",
    "Retry-After, 1700000000, PT0S",
    "retry-after-ms, 1500, PT1.5S",
    "x-ms-retry-after-ms, 1500, PT1.5S"
  })
  void readsEpochTimesAndMilliseconds(String name, String text, Duration expected) {
    var response = new BasicHttpResponse(503);
    response.addHeader("Date", "Fri, 15 Jan 2027 07:59:30 GMT");
    response.addHeader(name, text);

    assertThat(RetryAfter.of(response)).contains(expected);
  }

  @Test
  void aRefusedConnectionIsRetryableAndShowsNoSecretOfTheUrl() {
    server.stop(0);

    Failure failure = Direct.call(handler(url + "?token=hunter2"), job()).failure();

    assertThat(failure.names()).startsWith("connection-error").contains("ConnectException");
    assertThat(failure.verdict()).isEqualTo(Verdict.RETRYABLE);
    assertThat(failure.toString()).contains("Connection refused").doesNotContain("hunter2");
  }

  @Test
  void forwardsOnlyListedHeadersAndKeepsThemText() {
    var settings =
        new HttpSettings(
            url, " put", Map.of("X-Team", "ours\n"), List.of("x-trace", "X-Team"), null);

    Direct.call(
        handler(settings),
        job()
            .header("X-Trace", "a\r\nX-Evil: 1")
            .header("X-Trace", null)
            .header("X-Team", "theirs")
            .header("X-Private", "1")
            .header("content-type", "text/csv"));

    Headers headers = seen.get(0).headers();
    assertThat(seen.get(0).method()).isEqualTo("PUT");
    assertThat(headers.get("X-Trace")).containsExactly("a%0D%0AX-Evil: 1");
    assertThat(headers.get("X-Team")).containsExactly("ours");
    assertThat(headers.get("Content-Type")).containsExactly("text/csv");
    assertThat(headers.keySet()).doesNotContain("X-evil", "X-private");
  }

  @ParameterizedTest
  @ValueSource(strings = {"content-type", "contentType"})
  void sendsWhatSpringWroteAsJsonWithoutItsQuotes(String contentType) {
    var forwarded = List.of("traceparent", "tracestate", "If-Match");

    Direct.call(
        handler(new HttpSettings(url, "POST", Map.of(), forwarded, null)),
        job()
            .header(contentType, "\"text/csv;charset=UTF-8\"")
            .header("traceparent", "\"00-ab-cd-01\"")
            .header("tracestate", " a=b\r\n")
            .header("If-Match", "\"v1\"")
            .header("spring_json_header_types", "{\"traceparent\":\"java.lang.String\"}"));

    assertThat(Stream.concat(Stream.of("Content-Type"), forwarded.stream()))
        .map(seen.getFirst().headers()::getFirst)
        .containsExactly("text/csv;charset=UTF-8", "00-ab-cd-01", "a=b", "\"v1\"");
  }

  @Test
  void aCredentialThatTheServerEchoesIsNotKept() {
    answer =
        exchange ->
            reply(exchange, 401, "bad: " + exchange.getRequestHeaders().getFirst("Authorization"));
    var settings =
        new HttpSettings(url, "GET", Map.of("Authorization", "Token 12345678"), List.of(), null);

    assertThat(Direct.call(handler(settings), job().value("unsent")).bytes())
        .asString(UTF_8)
        .isEqualTo("bad: Token ********");
    assertThat(seen.get(0).body()).isEmpty();
    assertThat(settings.toString()).doesNotContain("12345678");
  }

  @Test
  void signsAsStandardWebhooksDoes() {
    var signer = new Signer(SECRET);
    // The example that the specification's own libraries are tested with.
    assertThat(
            signer.sign(
                "msg_p5jXN8AQM9LWM0D4loKWxJek",
                1614265330,
                "{\"test\": 2432232314}".getBytes(UTF_8)))
        .isEqualTo("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");

    Direct.call(
        handler(new HttpSettings(url, "POST", Map.of(), List.of(), SECRET)), job().value("hi"));

    Headers headers = seen.get(0).headers();
    long at = Long.parseLong(headers.getFirst("webhook-timestamp"));
    assertThat(headers.getFirst("webhook-signature"))
        .isEqualTo(signer.sign(headers.getFirst("webhook-id"), at, "hi".getBytes(UTF_8)));
  }

  @Test
  void anIdOrKeyInTheUrlStaysOneValue() {
    HttpHandler handler = handler(url + "/{id}/restart?key={key}");

    Direct.call(handler, job().id("../{key}?").key("a&b"));

    assertThat(Direct.call(handler, job().id("..").key("k")).failure().name()).isEqualTo("bad-url");
    assertThat(Direct.call(handler, job()).failure().name()).isEqualTo("bad-url");
    assertThat(seen)
        .extracting(Seen::uri)
        .containsExactly("/hook/..%2F%7Bkey%7D%3F/restart?key=a%26b");
  }

  @Test
  void stopsReadingAnEndlessResponse() {
    answer =
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write(new byte[8192]);
          }
        };

    Result kept = Direct.call(handler(url), job());
    Result passed = Direct.call(handler(url), job().passResult());

    assertThat(kept.failure()).isNull();
    assertThat(kept.bytes()).hasSize(Outcome.MAX_KEPT_RESULT);
    assertThat(passed.failure().name()).isEqualTo("result-too-large");
  }

  @ParameterizedTest
  @CsvSource({"POST, PERMANENT_UNLESS_LISTED", "GET, RETRYABLE", "PUT, RETRYABLE"})
  void aBrokenBodyIsNeverPassedOnAndOnlyAHarmlessRequestIsRepeatedForIt(
      String method, Verdict verdict) {
    answer =
        exchange -> {
          exchange.sendResponseHeaders(200, 100);
          exchange.getResponseBody().write(new byte[10]);
          exchange.getResponseBody().flush();
          throw new IOException("gone");
        };
    HttpHandler handler = handler(new HttpSettings(url, method, Map.of(), List.of(), null));

    assertThat(Direct.call(handler, job()).failure()).isNull();
    assertThat(Direct.call(handler, job().passResult()).failure())
        .extracting(Failure::name, Failure::verdict)
        .containsExactly("incomplete-result", verdict);
  }

  @ParameterizedTest
  @CsvSource({"200, false,", "200, true, incomplete-result", "404, false, http-404"})
  void aStatusStandsThoughItsBodyOutlastsTheTimeout(int status, boolean passed, String error)
      throws IOException {
    try (var listening = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      HttpHandler handler = handler("http://127.0.0.1:" + listening.getLocalPort());
      TestJob job = passed ? job().passResult() : job();
      var sent = (Exchange) handler.handle(job.attempt());
      var results = new CompletableFuture<List<Result>>();
      Invocation call =
          Direct.INVOKER.prepare(
              new Route.Single(_ -> sent), List.of(job.attempt()), results::complete);
      call.run();
      try (Socket socket = listening.accept()) {
        socket.setSoTimeout(30_000);
        String start = "HTTP/1.1 " + status + " X\r\nContent-Length: 100\r\n\r\nso far";
        socket.getOutputStream().write(start.getBytes(UTF_8));
        eventually().until(sent::isAnswered);

        call.abort("timeout", "too long");

        assertThat(Optional.ofNullable(results.join().getFirst().failure()).map(Failure::name))
            .isEqualTo(Optional.ofNullable(error));
        assertThatThrownBy(socket.getInputStream()::readAllBytes)
            .isInstanceOf(SocketException.class);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gzip, gzip",
    "' X-GZIP', gzip",
    "deflate, zlib",
    "deflate, raw",
    "'deflate, gzip', zlib gzip",
    "UTF-8, none"
  })
  void aCompressedReplyIsDecodedBeforeItIsMasked(String encoding, String steps) throws IOException {
    byte[] body = "ok, 12345678".getBytes(UTF_8);
    for (String step : steps.split(" ", -1)) {
      body = compress(step, body);
    }
    answerEncoded(encoding, body);
    var settings = new HttpSettings(url, "POST", Map.of("Api-Key", "12345678"), List.of(), null);

    Result result = Direct.call(handler(settings), job().passResult());

    assertThat(result.failure()).isNull();
    assertThat(result.bytes()).asString(UTF_8).isEqualTo("ok, ********");
  }

  @Test
  void aCompressedReplyIsUnpackedOnlyUpToTheLimit() throws IOException {
    byte[] bomb = compress("gzip", new byte[20_000_000]);
    answerEncoded("gzip", bomb);
    var head = new BasicHttpResponse(200);
    head.addHeader("Content-Encoding", "gzip");

    assertThat(Body.decode(head, bomb, 1000).bytes()).hasSize(1001);
    assertThat(Direct.call(handler(url), job()).bytes())
        .isEqualTo(new byte[Outcome.MAX_KEPT_RESULT]);
    assertThat(Direct.call(handler(url), job().passResult()).failure().name())
        .isEqualTo("result-too-large");
  }

  @ParameterizedTest
  @CsvSource({"gzip, Not in GZIP format", "br, Content-Encoding is br"})
  void aReplyThatCannotBeDecodedKeepsItsStatusButIsNotPassedOn(String encoding, String why) {
    answerEncoded(encoding, "garbage".getBytes(UTF_8));

    assertThat(Direct.call(handler(url), job())).isEqualTo(new Result(null, null));
    assertThat(Direct.call(handler(url), job().passResult()).failure().message()).contains(why);
  }

  @Test
  void aTimeoutClosesEvenAConnectionFromThePool() throws IOException {
    try (var listening = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var results = new CopyOnWriteArrayList<Result>();
      var route = new Route.Single(handler("http://127.0.0.1:" + listening.getLocalPort()));
      Direct.start(route, results::addAll, job());
      try (Socket socket = listening.accept()) {
        socket.setSoTimeout(30_000);
        var request = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertThat(request.lines().anyMatch(String::isEmpty)).isTrue();
        socket.getOutputStream().write("HTTP/1.1 204 Done\r\n\r\n".getBytes(UTF_8));
        eventually().until(() -> results.size() == 1);
        Invocation call = Direct.start(route, results::addAll, job());
        assertThat(request.lines().anyMatch(String::isEmpty)).isTrue();

        call.abort("timeout", "too long");

        assertThatThrownBy(request::read).isInstanceOf(SocketException.class);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost:9000/hook",
        "ftp://localhost/",
        "http://u:hunter2@localhost/",
        "http://{id}.localhost/",
        "http://localhost/hunter2 b"
      })
  void refusesUrlsWithoutQuotingThem(String bad) {
    assertThatThrownBy(() -> handler(bad))
        .hasMessageStartingWith("http.url")
        .hasMessageNotContaining("hunter2");
  }

  private void answerEncoded(String encoding, byte[] body) {
    answer =
        exchange -> {
          exchange.getResponseHeaders().add("Content-Encoding", encoding);
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        };
  }

  private static byte[] compress(String form, byte[] bytes) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, form.equals("raw"));
        OutputStream out =
            switch (form) {
              case "gzip" -> new GZIPOutputStream(packed);
              case "none" -> packed;
              default -> new DeflaterOutputStream(packed, deflater);
            }) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private static TestJob job() {
    return TestJob.of("hook");
  }

  private HttpHandler handler(String target) {
    return handler(new HttpSettings(target, "POST", Map.of(), List.of(), null));
  }

  private HttpHandler handler(HttpSettings settings) {
    handlers.add(new HttpHandler(settings));
    return handlers.get(handlers.size() - 1);
  }

  private static void reply(HttpExchange exchange, int status, String body) throws IOException {
    exchange.sendResponseHeaders(status, body.isEmpty() ? -1 : body.length());
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    exchange.close();
  }
}
