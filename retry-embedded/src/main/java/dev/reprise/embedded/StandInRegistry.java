package dev.reprise.embedded;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.json.JsonMapper;

/**
 * The calls of Confluent's schema registry API that read schemas, on loopback, for tests and the
 * demo. It is written from the API's reference, and checks no schema.
 */
public final class StandInRegistry implements AutoCloseable {
  /** Another schema that one needs, as version 1 of its subject. */
  public record Reference(String name, String subject, int version) {
    public Reference(String name, String subject) {
      this(name, subject, 1);
    }
  }

  private final HttpServer server;
  private final Map<String, Map<String, Object>> schemas = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();
  private volatile boolean down;

  /** Starts one on a free port. */
  public StandInRegistry() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /**
   * Adds a subject with one version, and gives the schema's id.
   *
   * @param type {@code AVRO}, {@code PROTOBUF} or {@code JSON}
   */
  public int register(String subject, String type, String schema, Reference... references) {
    int id = lastId.incrementAndGet();
    Map<String, Object> body = new HashMap<>(Map.of("schema", schema));
    // The API leaves out both defaults.
    if (!type.equals("AVRO")) {
      body.put("schemaType", type);
    }
    if (references.length > 0) {
      body.put("references", references);
    }
    schemas.put("/schemas/ids/" + id, body);
    schemas.put("/schemas/guids/" + guidOf(id), body);
    schemas.put("/subjects/" + subject + "/versions/1", body);
    return id;
  }

  public static UUID guidOf(int id) {
    return new UUID(1, id);
  }

  /** The body behind the prefix that names its schema. */
  public static byte[] framed(int id, byte[] body) {
    return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(id).put(body).array();
  }

  /** While it is down, every call gets a 500. */
  public void setDown(boolean down) {
    this.down = down;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, Object> schema = schemas.get(exchange.getRequestURI().getPath());
      if (down) {
        send(exchange, 500, Map.of("error_code", 50001, "message", "The store is away"));
      } else if (schema == null) {
        send(exchange, 404, Map.of("error_code", 40403, "message", "No such schema"));
      } else {
        send(exchange, 200, schema);
      }
    }
  }

  private static void send(HttpExchange exchange, int status, Map<String, Object> body)
      throws IOException {
    byte[] json = JsonMapper.shared().writeValueAsBytes(body);
    exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
    exchange.sendResponseHeaders(status, json.length);
    exchange.getResponseBody().write(json);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
