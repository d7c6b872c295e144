package dev.reprise.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.embedded.StandInRegistry;
import dev.reprise.embedded.TestServers;
import dev.reprise.policy.Failure;
import dev.reprise.store.Database;
import dev.reprise.store.job.AttemptRecord;
import dev.reprise.store.job.Ending;
import dev.reprise.store.job.History;
import dev.reprise.store.job.Progress;
import dev.reprise.store.job.Transitions;
import dev.reprise.store.search.JobSummaries;
import dev.reprise.wire.internal.Tier;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One API on a real database for all tests, called over HTTP. No scheduler runs, so tests move jobs
 * on with the store's own transitions. Each test has a queue of its own.
 */
public abstract class ApiTest {
  protected static final String ADMIN = "admin-token-for-tests";
  protected static final String OPERATOR = "operator-token-for-tests";
  protected static final String VIEWER = "viewer-token-for-tests";

  /** An admin of the queue {@code other} alone. */
  protected static final String OUTSIDER = "outsider-token-for-tests";

  protected static final JsonMapper JSON = new JsonMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  protected static final OpenIdProvider PROVIDER = new OpenIdProvider();
  protected static final StandInRegistry REGISTRY = new StandInRegistry();
  protected static final dev.reprise.embedded.Database POSTGRES = TestServers.newDatabase();
  protected static final ConfigurableApplicationContext API = start(settings());

  protected final String queue = TestServers.uniqueName();

  /** An answer. */
  public record Reply(int status, String body, java.net.http.HttpHeaders headers) {
    public JsonNode json() {
      return JSON.readTree(body);
    }

    /** The body, once the status is known to be this one. */
    public JsonNode expect(int expected) {
      assertThat(status).as(body).isEqualTo(expected);
      return json();
    }

    public void expectBadField(String field) {
      assertThat(expect(400).path("field").asString()).as(body).isEqualTo(field);
    }

    /** One field of each item of a page. */
    public List<String> each(String field) {
      return expect(200)
          .get("items")
          .valueStream()
          .map(item -> item.get(field).asString())
          .toList();
    }
  }

  /** A method and a path pattern. */
  public record Route(String method, String pattern) {
    @Override
    public String toString() {
      return method + " " + pattern;
    }
  }

  /** Every route that the API has registered under a path. */
  protected static List<Route> routes(String prefix) {
    return API
        .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
        .getHandlerMethods()
        .keySet()
        .stream()
        .flatMap(info ->
            info.getPatternValues().stream()
                .filter(pattern -> pattern.startsWith(prefix))
                .flatMap(pattern ->
                    info.getMethodsCondition().getMethods().stream()
                        .map(method -> new Route(method.name(), pattern))))
        .toList();
  }

  protected static Map<String, Object> settings() {
    Map<String, Object> settings = new HashMap<>(POSTGRES.springProperties());
    settings.putAll(PROVIDER.springProperties());
    settings.put("reprise.api.oidc.groups[0].name", "on-call");
    settings.put("reprise.api.oidc.groups[0].role", "operator");
    settings.put("spring.datasource.hikari.connection-timeout", "1000");
    settings.put("reprise.api.token", ADMIN);
    settings.put("reprise.schema-registry.url", REGISTRY.url());
    settings.put("server.forward-headers-strategy", "native");
    List<String> tokens = List.of(OPERATOR, VIEWER, OUTSIDER);
    for (int i = 0; i < tokens.size(); i++) {
      String name = tokens.get(i).substring(0, tokens.get(i).indexOf('-'));
      settings.put("reprise.api.tokens[" + i + "].name", name);
      settings.put("reprise.api.tokens[" + i + "].token", tokens.get(i));
      settings.put("reprise.api.tokens[" + i + "].role", name.replace("outsider", "admin"));
    }
    settings.put("reprise.api.tokens[2].queues", "other");
    return settings;
  }

  protected static ConfigurableApplicationContext start(Map<String, Object> settings) {
    return new SpringApplicationBuilder(ApiApplication.class)
        .properties(settings)
        .properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=immediate")
        .run();
  }

  protected static <T> T bean(Class<T> type) {
    return API.getBean(type);
  }

  protected static String url(String path) {
    return "http://127.0.0.1:" + API.getEnvironment().getProperty("local.server.port") + path;
  }

  /** Calls with a token, or none. In the body, single quotes stand for double ones. */
  protected static Reply call(
      String token, String method, String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(url(path)))
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
    if (headers.length > 0) {
      request.headers(headers);
    }
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    return send(HTTP, request.build());
  }

  protected static Reply send(HttpClient client, HttpRequest request) {
    var response = client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    return new Reply(response.statusCode(), response.body(), response.headers());
  }

  protected static Reply get(String path) {
    return call(ADMIN, "GET", path, null);
  }

  protected static Reply post(String path, String body) {
    return call(ADMIN, "POST", path, body);
  }

  protected static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  protected String jobs() {
    return "/v1/queues/" + queue + "/jobs";
  }

  protected String job(String id) {
    return jobs() + "/" + encoded(id);
  }

  protected JsonNode submit(String body) {
    return post(jobs(), body).expect(201);
  }

  /** Submits a job that is dead on arrival, having used its one attempt. */
  protected JsonNode submitDead(String id, String error, String message) {
    return submit(
        "{'id': '%s', 'value': 'value of %s', 'policy': {'maxAttempts': 1}, 'error': {'name': '%s', 'message': '%s'}}"
            .formatted(id, id, error, message));
  }

  /** Records a failed attempt of a waiting job, which then waits for 30 s more. */
  protected void fail(String id, Failure failure) {
    change(
        id,
        job -> {
          record(job, "failed", failure, null);
          bean(Transitions.class)
              .advance(
                  List.of(
                      job.next(
                          job.attempts() + 1, System.currentTimeMillis() + 30_000, Tier.MEDIUM)));
        });
  }

  protected void succeed(String id, String result) {
    change(
        id,
        job -> {
          record(job, "succeeded", null, result.getBytes(UTF_8));
          bean(Transitions.class)
              .end(List.of(Ending.finished(job, job.attempts() + 1, Ending.State.SUCCEEDED)));
        });
  }

  protected void dispatch(String id) {
    change(
        id,
        job ->
            bean(Transitions.class)
                .advance(List.of(job.next(job.attempts(), job.dueAt(), job.tier()).claimedBy(0))));
  }

  protected long serial(String id) {
    return bean(Database.class).read(_ -> bean(JobSummaries.class).serial(queue, id)).orElseThrow();
  }

  private void change(String id, Consumer<Progress> change) {
    long serial = serial(id);
    bean(Database.class)
        .write(now -> {
          change.accept(bean(Transitions.class).lock(List.of(serial)).get(0));
          return serial;
        });
  }

  private static void record(Progress job, String outcome, Failure failure, byte[] result) {
    long now = System.currentTimeMillis();
    var attempt =
        new AttemptRecord(
            job.serial(),
            job.attempts() + 1,
            outcome,
            now - 30,
            now - 20,
            now,
            "worker-1",
            failure,
            result);
    bean(History.class).append(List.of(attempt), Instant.now());
  }
}
