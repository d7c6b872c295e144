package dev.reprise.standalone.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The jobs' HTTP handler. Before the upgrade it does as the value says, and after it succeeds. */
final class Endpoint implements AutoCloseable {
  record Call(String id, String value) {}

  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile boolean upgraded;

  Endpoint() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  /** Forgets the calls so far. */
  void upgrade() {
    upgraded = true;
    calls.clear();
  }

  List<Call> calls() {
    return calls;
  }

  List<String> ids() {
    return calls.stream().map(Call::id).toList();
  }

  private void answer(HttpExchange call) throws IOException {
    String value = new String(call.getRequestBody().readAllBytes(), UTF_8);
    calls.add(new Call(call.getRequestHeaders().getFirst("Reprise-Id"), value));
    if (upgraded || !value.equals("hang")) {
      call.sendResponseHeaders(!upgraded && value.startsWith("fail") ? 503 : 200, -1);
      call.close();
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
