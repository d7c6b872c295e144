package dev.reprise.api.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ConsoleAccessIT extends ConsoleTest {
  private static final String SIGN_IN = "<h1>Sign in</h1>";

  /** Every route of the console with this method, filled in for the job {@code 1}. */
  private List<String> paths(String method) {
    return routes("/console").stream()
        .filter(
            route -> route.method().equals(method) && !route.pattern().equals("/console/sign-in"))
        .map(route ->
            route.pattern().replace("{queue}", queue).replace("{id}", "1")
                + (route.pattern().matches(".*/job(/.*)?") ? "?id=1" : ""))
        .toList();
  }

  @Test
  void everyPageAsksAStrangerToSignIn() {
    assertThat(paths("GET"))
        .hasSizeGreaterThan(10)
        .allSatisfy(path -> assertThat(page(path)).contains(SIGN_IN));
    assertThat(paths("POST"))
        .allSatisfy(path -> assertThat(sendForm(path).body()).contains(SIGN_IN));
  }

  @Test
  void aSharedLinkOpensAfterSigningInAndNotAfterSigningOut() {
    submit("{'id': 'order/42 +&'}");
    open(jobPage("order/42 +&"));

    assertThat(signIn("wrong")).contains("That token is not valid");
    assertThat(signIn(OPERATOR)).contains("order/42 +&amp;</h1>");
    sendForm("/console/sign-out");
    assertThat(page("/console")).contains(SIGN_IN);
  }

  @Test
  void signingInAtTheProviderGivesTheRolesOfItsClaim() {
    submit("{'id': 'j'}");
    assertThat(page("/console")).contains("Continue with Example SSO");

    assertThat(page("/oauth2/authorization/sso")).contains("<h1>Overview</h1>", ">ada<");
    html(sendForm("/console/queues/" + queue + "/job/cancel", "id", "j"), 200);

    assertThat(get("/v1/audit?queue=" + queue).each("actor")).startsWith("ada");
    html(sendForm("/console/policy", "name", "p"), 403);
  }

  @Test
  void theFormTakesNoJwtAndRestTakesNoSession() {
    assertThat(signIn(PROVIDER.token(claims -> claims.claim("roles", "reprise:admin"))))
        .contains(SIGN_IN);
    signIn(ADMIN);

    open("/v1/queues").expect(401);
  }

  @Test
  void everyFormNeedsItsCsrfToken() {
    signIn(ADMIN);

    assertThat(paths("POST"))
        .hasSizeGreaterThan(10)
        .allSatisfy(path ->
            assertThat(html(sendRaw(path, "paused=true"), 403)).contains("form has expired"));
  }

  @Test
  void aViewerChangesNothingAndSeesNoContent() {
    submitDead("1", "E", "secret");
    signIn(VIEWER);

    assertThat(paths("POST"))
        .allSatisfy(path ->
            assertThat(html(sendForm(path, "paused", "true", "name", "p"), 403))
                .contains("This needs the"));
    assertThat(paths("GET"))
        .allSatisfy(path ->
            assertThat(open(path).body()).doesNotContain("secret", "value of", "request failed"));
  }

  @Test
  void someoneLimitedToOneQueueSeesNoOther() {
    submitDead("1", "E", "m");
    signIn(OUTSIDER);

    assertThat(paths("GET"))
        .allSatisfy(path -> {
          if (path.contains(queue)) {
            html(open(path), 403);
          } else {
            assertThat(open(path).body()).doesNotContain(queue, "request failed");
          }
        });
  }

  @Test
  void aSessionEndsAfterTwelveHoursHoweverBusy() {
    signIn(ADMIN);
    POSTGRES.execute(
        "update reprise.spring_session set creation_time = creation_time - 13 * 3600000");

    assertThat(page("/console")).contains(SIGN_IN);
  }

  @Test
  void pagesAllowOnlyTheirOwnScriptsAndStyles() {
    signIn(ADMIN);

    assertThat(open("/console").headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';")
        .doesNotContain("unsafe");
  }
}
