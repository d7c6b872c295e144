package dev.reprise.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.reprise.embedded.Programs;
import dev.reprise.embedded.TestServers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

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
    browser.switchTo().activeElement().sendKeys(Keys.TAB, Keys.TAB, tag + "/0", Keys.ENTER);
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
