package dev.reprise.standalone.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP server on loopback that answers a job's first two calls with 503, and then with 200. */
public final class FlakyServer implements AutoCloseable {
  private static final int FAILURES = 2;

  private final Cache<String, AtomicInteger> calls =
      Caffeine.newBuilder().maximumSize(100_000).build();
  private final HttpServer server;

  public FlakyServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/hook", this::answer);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      String job = String.valueOf(exchange.getRequestHeaders().getFirst("Reprise-Id"));
      boolean fails = calls.get(job, _ -> new AtomicInteger()).incrementAndGet() <= FAILURES;
      byte[] body = (fails ? "Try again later" : "Delivered").getBytes(UTF_8);
      exchange.sendResponseHeaders(fails ? 503 : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
