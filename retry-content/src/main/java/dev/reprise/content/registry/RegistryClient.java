package dev.reprise.content.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.content.format.ContentException;
import dev.reprise.policy.InvalidFieldException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Fetches a schema and those that it refers to. It calls no address but the registry's. */
final class RegistryClient {
  private static final int MAX_ANSWER_BYTES = 4 << 20;
  private static final int MAX_REFERENCES = 100;

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NEVER)
          .build();
  private final String base;
  private final RegistryProperties properties;

  RegistryClient(URI url, RegistryProperties properties) {
    base = url.toString().replaceFirst("/+$", "");
    this.properties = properties;
  }

  /** Throws {@link ContentException} if the registry lacks it, or it cannot be parsed. */
  RegisteredSchema fetch(SchemaId id) {
    JsonNode schema = get(id.path(), id.toString());
    String type = schema.path("schemaType").asString("AVRO");
    Map<String, String> references = new LinkedHashMap<>();
    // JSON is read without its schema, whose references may be to any host.
    if (!type.equals("JSON")) {
      addReferences(schema, new HashSet<>(), references);
    }
    return RegisteredSchema.parse(type, schema.path("schema").asString(), references);
  }

  private void addReferences(JsonNode schema, Set<String> seen, Map<String, String> texts) {
    for (JsonNode reference : schema.path("references")) {
      String name = reference.path("name").asString("");
      if (seen.add(name)) {
        if (seen.size() > MAX_REFERENCES) {
          throw new ContentException("its schema has over " + MAX_REFERENCES + " references");
        }
        String subject = reference.path("subject").asString("");
        int version = reference.path("version").asInt(-1);
        JsonNode found =
            get(
                "/subjects/%s/versions/%s?deleted=true"
                    .formatted(
                        URLEncoder.encode(subject, UTF_8).replace("+", "%20"),
                        version < 0 ? "latest" : version),
                "version " + version + " of " + InvalidFieldException.excerpt(subject));
        addReferences(found, seen, texts);
        texts.put(name, found.path("schema").asString());
      }
    }
  }

  private JsonNode get(String path, String what) {
    HttpResponse<byte[]> answer = send(path);
    int status = answer.statusCode();
    JsonNode body = json(answer.body());
    if (status == 200 && body.path("schema").isString()) {
      return body;
    }
    // A proxy's 404, or that of a wrong URL, says nothing about the schema.
    if (status == 404 && body.path("error_code").asInt(0) / 100 == 404) {
      throw new ContentException("the schema registry has no " + what);
    }
    throw new RegistryUnavailableException(
        switch (status) {
          case 401, 403 -> "refuses the credentials, with status " + status;
          case 301, 302, 303, 307, 308 -> "redirects, which is never followed";
          case 200, 404 -> "does not answer as one; check reprise.schema-registry.url";
          default -> "answers with status " + status;
        });
  }

  private static JsonNode json(byte[] body) {
    try {
      return JsonMapper.shared().readTree(body);
    } catch (JacksonException e) {
      return JsonMapper.shared().missingNode();
    }
  }

  private HttpResponse<byte[]> send(String path) {
    var request =
        HttpRequest.newBuilder(URI.create(base + path))
            .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
    String authorization = properties.authorization();
    if (authorization != null) {
      request.header("Authorization", authorization);
    }
    var call =
        http.sendAsync(
            request.build(),
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), MAX_ANSWER_BYTES));
    try {
      // A request's own timeout does not cover the body.
      return call.get(properties.timeout().toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new RegistryUnavailableException("cannot be reached: " + e.getCause());
    } catch (TimeoutException e) {
      throw new RegistryUnavailableException("does not answer in time");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RegistryUnavailableException("was not waited for");
    } finally {
      call.cancel(true);
    }
  }
}
