package dev.reprise.api.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.api.ApiTest;
import dev.reprise.policy.Failure;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessIT extends ApiTest {
  /** Calls that change nothing although they are not GETs. */
  private static final Set<String> HARMLESS = Set.of("POST /v1/policies/preview");

  private Reply walk(String token, Route route) {
    String path = route.pattern().replace("{queue}", queue).replaceAll("\\{\\w+}", "1");
    return call(token, route.method(), path, route.method().equals("GET") ? null : "{}");
  }

  @Test
  void everyRouteRefusesAMissingOrUnknownToken() {
    assertThat(routes("/v1/"))
        .hasSizeGreaterThan(15)
        .allSatisfy(route -> {
          walk(null, route).expect(401);
          walk(ADMIN + "x", route).expect(401);
        });
  }

  @Test
  void everyRouteRefusesSomeoneWithNoRole() {
    String token =
        PROVIDER.token(claims -> claims.claim("roles", List.of("admin", "reprise:root")));

    assertThat(routes("/v1/"))
        .filteredOn(route -> !route.pattern().startsWith("/v1/openapi"))
        .allSatisfy(route -> walk(token, route).expect(403));
  }

  @Test
  void everyRouteThatChangesSomethingRefusesAViewer() {
    submitDead("1", "E", "m");

    assertThat(routes("/v1/"))
        .filteredOn(route -> !route.method().equals("GET") && !HARMLESS.contains(route.toString()))
        .isNotEmpty()
        .allSatisfy(route -> walk(VIEWER, route).expect(403));
  }

  @Test
  void everyRouteKeepsOtherQueuesFromSomeoneLimitedToOne() {
    submitDead("1", "E", "m");

    assertThat(routes("/v1/"))
        .allSatisfy(route -> {
          Reply reply = walk(OUTSIDER, route);
          if (route.pattern().contains("{queue}")) {
            reply.expect(403);
          } else if (!route.pattern().startsWith("/v1/policies")) {
            assertThat(reply.body()).doesNotContain(queue);
          }
        });
    call(OUTSIDER, "GET", "/v1/jobs?queue=" + queue, null).expect(403);
    assertThat(call(OUTSIDER, "GET", "/v1/jobs?id=1", null).each("queue")).doesNotContain(queue);
    assertThat(get(job("1")).json().get("state").asString()).isEqualTo("dead");
  }

  @Test
  void onlyAnAdminOfAllQueuesChangesNamedPolicies() {
    call(OPERATOR, "PUT", "/v1/policies/p", "{}").expect(403);
    call(OUTSIDER, "PUT", "/v1/policies/p", "{}").expect(403);
    call(OUTSIDER, "DELETE", "/v1/policies/p", null).expect(403);
  }

  @Test
  void noRouteShowsAViewerPayloadsOrErrorText() {
    submit(
        "{'id': '1', 'key': 'secret', 'value': 'secret', 'headers': [{'name': 'h', 'value': 'secret'}]}");
    fail("1", Failure.of(new IllegalStateException("secret")));
    succeed("1", "secret");
    submitDead("2", "E", "secret");

    assertThat(routes("/v1/"))
        .filteredOn(route -> route.method().equals("GET"))
        .allSatisfy(route -> assertThat(walk(VIEWER, route).body()).doesNotContain("secret"));
    assertThat(call(VIEWER, "GET", job("2"), null).expect(200).get("status").asString())
        .isEqualTo("Gave up after 1 attempt: E.");
    assertThat(call(OPERATOR, "GET", job("1") + "/attempts", null).body()).contains("secret");
    for (String filter : List.of("key=secret", "keyBase64=YQ", "message=secret")) {
      call(VIEWER, "GET", "/v1/jobs?" + filter, null).expect(403);
    }
  }

  @Test
  void aJwtHoldsTheRolesOfItsClaimForEachQueue() {
    submit("{'id': 'j', 'value': 'v'}");
    String elsewhere =
        PROVIDER.token(
            claims -> claims.claim("roles", List.of("reprise:viewer", "reprise:operator:other")));
    String here =
        PROVIDER.token(claims -> claims.claim("roles", "openid reprise:operator:" + queue));
    String grouped = PROVIDER.token(claims -> claims.claim("roles", List.of("on-call")));

    assertThat(call(elsewhere, "GET", job("j"), null).expect(200).get("value").isNull()).isTrue();
    call(elsewhere, "POST", job("j") + "/run-now", null).expect(403);
    call(here, "POST", job("j") + "/run-now", null).expect(200);
    call(grouped, "POST", job("j") + "/cancel", null).expect(200);
    assertThat(get("/v1/audit?queue=" + queue).each("actor"))
        .containsExactly("ada", "ada", "admin");
  }

  @ParameterizedTest
  @CsvSource({"at+jwt, 200", "application/at+jwt, 200", "AT+JWT, 200", "logout+jwt, 401"})
  void anAccessTokenMayHaveTheTypeOfRfc9068ButNoOtherKindOfTokenPasses(String type, int status) {
    String token = PROVIDER.token(type, claims -> claims.claim("roles", "reprise:viewer"));

    call(token, "GET", "/v1/queues", null).expect(status);
  }

  @Test
  void aJwtThatIsExpiredForeignOrAlteredIsRefused() {
    Instant past = Instant.now().minusSeconds(3600);
    String viewer = PROVIDER.token(claims -> claims.claim("roles", "reprise:viewer"));
    String admin = PROVIDER.token(claims -> claims.claim("roles", "reprise:admin"));

    assertThat(
            List.of(
                PROVIDER.token(claims -> claims.issuedAt(past).expiresAt(past.plusSeconds(1))),
                PROVIDER.token(claims -> claims.audience(List.of("another-service"))),
                PROVIDER.token(claims -> claims.issuer("http://127.0.0.1/another")),
                admin.substring(0, admin.lastIndexOf('.'))
                    + viewer.substring(viewer.lastIndexOf('.'))))
        .allSatisfy(token -> call(token, "GET", "/v1/queues", null).expect(401));
  }

  @Test
  void onlyHealthAndMetricsAreOpen() {
    call(null, "GET", "/actuator/health/readiness", null).expect(200);
    assertThat(call(null, "GET", "/actuator/prometheus", null).status()).isEqualTo(200);
    call(null, "GET", "/actuator", null).expect(401);
    call(null, "GET", "/v1/nowhere", null).expect(401);
  }

  @Test
  void theServiceRefusesToStartWithNoCredentials() {
    Map<String, Object> settings = new HashMap<>(POSTGRES.springProperties());

    assertThatThrownBy(() -> start(settings).close())
        .rootCause()
        .hasMessageContaining("REPRISE_API_TOKEN");
  }
}
