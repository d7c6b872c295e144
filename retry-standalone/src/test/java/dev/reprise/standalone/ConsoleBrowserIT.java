package dev.reprise.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.reprise.client.FailedJob;
import dev.reprise.embedded.Programs;
import dev.reprise.embedded.TestServers;
import dev.reprise.policy.RetryPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.JavascriptExecutor;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.springframework.http.HttpMethod;

/** The console in a real Chromium, in front of the whole product. */
class ConsoleBrowserIT {
  private static final String MARKUP =
      "<img src=x id=injected onerror=alert(1)><script>alert(2)</script>";

  @TempDir private static Path profile;
  private static ChromeDriverService driver;
  private static WebDriver browser;
  private static Rest api;

  @BeforeAll
  static void openBrowser() throws IOException {
    Optional<Path> chromium = Programs.find("chromium", "chromium-browser", "google-chrome");
    Optional<Path> chromedriver = Programs.find("chromedriver");
    if (chromium.isEmpty() || chromedriver.isEmpty()) {
      System.out.println(
          "Skipping the console's browser test: it needs chromium and chromedriver on PATH");
    }
    assumeTrue(chromium.isPresent() && chromedriver.isPresent(), "needs chromium and chromedriver");
    var options = new ChromeOptions().setBinary(chromium.get().toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--window-size=1280,900",
        "--user-data-dir=" + profile);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(chromedriver.get().toFile())
            .usingAnyFreePort()
            .build();
    driver.start();
    browser = new RemoteWebDriver(driver.getUrl(), options, false);
    api = Product.shared().rest();
  }

  @AfterEach
  void signOut() {
    browser.manage().deleteAllCookies();
    // Reading the log empties it of the refusals that this test provoked.
    browser.manage().logs().get(LogType.BROWSER);
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.quit();
    }
    if (driver != null) {
      driver.stop();
    }
  }

  @Test
  void anOperatorGoesFromSigningInThroughABulkReplayToASucceededJob() {
    String tag = TestServers.uniqueName();
    for (int i = 0; i < 3; i++) {
      api.post(
          "/v1/queues/default/jobs",
          """
          {"id": "%s/%d", "type": "webhook", "tags": ["%s"], "value": "%s", "attemptsMade": 3,
           "policy": {"maxAttempts": 3, "backoff": "10ms"},
           "error": {"name": "Refused", "message": "<i id=injected>refused</i>", "stackTrace": "%s"}}
          """
              .formatted(tag, i, tag, MARKUP, MARKUP));
    }

    browser.get(api.url("/console/dlq?tag=" + tag));
    find(By.name("token")).sendKeys(Product.TOKEN, Keys.ENTER);
    awaitText(By.cssSelector("tbody tr"), "3", "<i id=injected>refused</i>");
    assertThat(browser.findElements(By.id("injected"))).isEmpty();

    find(By.linkText("Replay…")).click();
    WebElement rate = find(By.name("ratePerSecond"));
    rate.clear();
    rate.sendKeys("2", Keys.ENTER);
    // The page is not reloaded, so only its own updates can show this.
    awaitText(By.id("succeeded"), "3");
    awaitText(By.id("progress"), "completed", "3 of 3 jobs replayed");

    find(By.linkText("Jobs")).click();
    awaitText(By.tagName("h1"), "Jobs");
    find(By.tagName("body")).sendKeys("/");
    browser.switchTo().activeElement().sendKeys(tag + "/0", Keys.ENTER);
    await().atMost(Rest.PATIENCE).until(() -> browser.getCurrentUrl().contains(tag));
    find(By.linkText(tag + "/0")).click();
    awaitText(By.id("summary"), "Succeeded on attempt 6.");
    find(By.cssSelector("#trace-3 summary")).click();
    awaitText(By.id("trace-3"), MARKUP);
    awaitText(By.id("value"), MARKUP);
    assertThat(browser.findElements(By.id("injected"))).isEmpty();
    assertNoComplaints();
  }

  @Test
  void aSlowSearchGoesOnWithoutClicksAndLeadsToAnErasure() {
    String queue = TestServers.uniqueName();
    int jobs = 2500;
    RetryPolicy once = RetryPolicy.builder().maxAttempts(1).build();
    String value = "{\"n\": %d, \"list\": " + Collections.nCopies(20, 1) + "}";
    IntStream.range(0, jobs)
        .mapToObj(n -> FailedJob.of(queue, "t", value.formatted(n)).id("order-" + n).policy(once))
        .map(Product.shared().client()::submit)
        .toList()
        .forEach(CompletableFuture::join);
    await()
        .atMost(Rest.PATIENCE)
        .ignoreExceptions()
        .until(() -> api.get("/v1/queues/" + queue).at("/counts/dead").asInt() == jobs);

    visit("/console/jobs?queue=" + queue);
    // Slow, so that one page of the search seldom reaches the end.
    find(By.name("where"))
        .sendKeys(
            "value.list.all(a, value.list.all(b, a == b)) && value.n % 1000 == 7", Keys.ENTER);
    awaitText(By.id("rest"), "Searched 2,500 jobs.");
    assertThat(browser.findElements(By.cssSelector("tbody a")))
        .extracting(WebElement::getText)
        .containsExactlyInAnyOrder("order-7", "order-1007", "order-2007");

    find(By.linkText("Erase all that match…")).click();
    find(By.name("all")).click();
    press("Erase 3 jobs");
    awaitText(By.className("toast"), "Erased 3 jobs.");
    assertThat(api.each("/v1/jobs?q=order-7&queue=" + queue, "id")).isEmpty();
    assertNoComplaints();
  }

  @Test
  void thePrintedLinkSignsInAndThePolicyEditorPlotsAsOneTypes() {
    browser.get(Product.shared().consoleLink());
    awaitText(By.tagName("h1"), "Overview");
    assertThat(browser.getCurrentUrl()).doesNotContain(Product.TOKEN);
    String background = find(By.tagName("body")).getCssValue("background-color");
    find(By.id("theme")).click();

    browser.get(api.url("/console/policy"));
    find(By.name("maxAttempts")).sendKeys("7");

    awaitText(By.id("preview"), "up to 6");
    assertThat(browser.getCurrentUrl()).contains("maxAttempts=7");
    assertThat(find(By.tagName("body")).getCssValue("background-color")).isNotEqualTo(background);
    assertNoComplaints();
  }

  @Test
  void formsThatWereOpenedEarlierLeaveAColleaguesChangesAlone() {
    String queue = queueWithJobs();
    String rest = "/v1/queues/" + queue;
    visit("/console/queues/" + queue);
    api.send(HttpMethod.PATCH, rest, "{\"ratePerSecond\": 9, \"breaker\": {\"enabled\": true}}");
    awaitText(By.id("status"), "at most 9 per second");
    find(By.name("maxInFlight")).sendKeys("4", Keys.ENTER);
    awaitText(By.id("status"), "at most 9 per second", "at most 4 in flight");
    assertThat(api.get(rest).at("/breaker/enabled").asBoolean()).isTrue();

    String replay =
        "/dlq/replays/"
            + api.post(
                    "/v1/dlq/replays",
                    "{\"filter\": {\"queue\": \"" + queue + "\"}, \"ratePerSecond\": 0.001}")
                .get("id");
    visit("/console" + replay.substring("/dlq".length()));
    api.post("/v1" + replay + "/resume", "{\"ratePerSecond\": 0.002}");
    api.post("/v1" + replay + "/pause", "{}");
    press("Resume");
    awaitText(By.id("progress"), "held");
    assertThat(api.get("/v1" + replay).get("ratePerSecond").asDouble()).isEqualTo(0.002);
    api.post("/v1" + replay + "/cancel", "{}");

    api.post(Rest.job(queue, "waiting") + "/cancel", "{}");
    visit("/console/queues/" + queue + "/job/edit?id=waiting");
    api.post(Rest.job(queue, "waiting") + "/replay", "{\"value\": \"theirs\"}");
    api.post(Rest.job(queue, "waiting") + "/cancel", "{}");
    find(By.name("value")).sendKeys("mine");
    press("Replay");
    awaitText(By.id("present"), "theirs");
    assertThat(find(By.name("value")).getDomProperty("value")).isEqualTo("mine");

    api.send(HttpMethod.PUT, "/v1/policies/" + queue, "{\"backoff\": \"7s\"}");
    visit("/console/policy");
    find(By.name("name")).sendKeys(queue, Keys.ENTER);
    awaitText(By.id("present"), "backoff=7s");
    visit("/console/policy?name=" + queue);
    api.send(HttpMethod.PUT, "/v1/policies/" + queue, "{\"backoff\": \"8s\"}");
    find(By.name("jitter")).sendKeys("none", Keys.ENTER);
    awaitText(By.id("present"), "backoff=8s");
    assertThat(find(By.cssSelector("input[name=name]")).getDomAttribute("readonly")).isNotNull();
  }

  @Test
  void aDoubleClickActsOnce() {
    String queue = queueWithJobs();
    visit("/console/dlq/replay?queue=" + queue);
    // Unlike two clicks, which the script would merge, this makes sure that the server gets both.
    script(
        "const form = document.querySelector('main form'); return fetch(form.action, {method: 'POST', body: new URLSearchParams(new FormData(form))}).then(() => true)");
    new Actions(browser).doubleClick(button("Replay 8 jobs")).perform();
    awaitText(By.id("progress"), "of 8 jobs replayed");
    press("Cancel");
    browser.switchTo().alert().accept();

    visit("/console/queues/" + queue + "/job?id=waiting");
    new Actions(browser).doubleClick(button("Run now")).perform();
    awaitText(By.id("attempts"), "Run now");
    new Actions(browser).moveToElement(button("Cancel")).click().perform();
    awaitText(By.id("summary"), "cancelled");
    new Actions(browser).click().perform();

    assertThat(browser.findElement(By.id("summary")).getText()).contains("cancelled");
    assertThat(api.each("/v1/audit?queue=" + queue, "action"))
        .containsOnlyOnce("replay.start", "job.run-now", "job.cancel")
        .doesNotContain("job.replay");
  }

  @Test
  void theLinkSignsInFromTheSignInPageAndBreaksNoOtherTab() {
    browser.get(api.url("/console/sign-in"));
    browser.get(Product.shared().consoleLink());
    awaitText(By.tagName("h1"), "Overview");
    String first = browser.getWindowHandle();
    browser.switchTo().newWindow(WindowType.TAB).get(Product.shared().consoleLink());
    awaitText(By.tagName("h1"), "Overview");
    browser.close();
    browser.switchTo().window(first);

    press("Sign out");

    awaitText(By.tagName("h1"), "Sign in");
  }

  @Test
  void liveGoesOutWhileTheApiHangs() {
    visit("/console");
    script(
        "window.fetch = (_, options) => new Promise((_, fail) => options?.signal.addEventListener('abort', fail))");

    awaitText(By.id("live"), "Out of date");
  }

  @Test
  void nothingLiesOffAPhonesScreen() {
    String queue = queueWithJobs();
    browser.manage().window().setSize(new Dimension(390, 800));
    try {
      for (String page :
          List.of(
              "",
              "/queues/Q",
              "/queues/Q/job?id=dead-0",
              "/jobs?queue=Q",
              "/jobs/erase?queue=Q",
              "/dlq?queue=Q",
              "/dlq/replay?queue=Q",
              "/audit?queue=Q")) {
        visit("/console" + page.replace("Q", queue));
        assertThat(
                script(
                    "return [...document.querySelectorAll('nav a, button, .button, .badge, td')].filter(e => e.getBoundingClientRect().right > innerWidth).map(e => e.textContent).join()"))
            .as(page)
            .isEqualTo("");
      }
    } finally {
      browser.manage().window().setSize(new Dimension(1280, 900));
    }
  }

  /**
   * A queue with the longest name and no worker, a waiting job, and more dead ones than a replay
   * takes on before any has run.
   */
  private static String queueWithJobs() {
    String queue = (TestServers.uniqueName() + "x".repeat(100)).substring(0, 100);
    String jobs = "/v1/queues/" + queue + "/jobs";
    IntStream.range(0, 8)
        .forEach(
            n -> api.post(jobs, "{\"id\": \"dead-" + n + "\", \"policy\": {\"maxAttempts\": 1}}"));
    api.post(jobs, "{\"id\": \"waiting\", \"notBefore\": \"1h\"}");
    return queue;
  }

  private void visit(String path) {
    if (browser.manage().getCookieNamed("reprise-session") == null) {
      browser.get(Product.shared().consoleLink());
      awaitText(By.tagName("h1"), "Overview");
    }
    browser.get(api.url(path));
  }

  private WebElement button(String label) {
    return find(By.xpath("//button[not(@disabled) and . = '" + label + "']"));
  }

  /** Tries again if a refresh replaces the button. */
  private void press(String label) {
    await().atMost(Rest.PATIENCE).ignoreExceptions().untilAsserted(() -> button(label).click());
  }

  private static Object script(String code) {
    return ((JavascriptExecutor) browser).executeScript(code);
  }

  /** A script's error, or a breach of the content security policy, would be in this log. */
  private void assertNoComplaints() {
    assertThat(browser.manage().logs().get(LogType.BROWSER))
        .extracting(LogEntry::getMessage)
        .isEmpty();
  }

  private WebElement find(By what) {
    return await()
        .atMost(Rest.PATIENCE)
        .ignoreExceptions()
        .until(() -> browser.findElement(what), Objects::nonNull);
  }

  private void awaitText(By where, String... parts) {
    await()
        .atMost(Rest.PATIENCE)
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(browser.findElement(where).getText()).contains(parts));
  }
}
