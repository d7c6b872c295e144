package dev.reprise.api.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.api.ApiTest;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Visits the console as a browser without scripts would: with cookies, following redirects. */
abstract class ConsoleTest extends ApiTest {
  final HttpClient browser =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .followRedirects(HttpClient.Redirect.NORMAL)
          .build();

  Reply open(String path) {
    return send(browser, HttpRequest.newBuilder(URI.create(url(path))).build());
  }

  /** The page's HTML, once it is known to have loaded. */
  String page(String path) {
    return html(open(path), 200);
  }

  static String html(Reply reply, int status) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(status);
    return reply.body();
  }

  /** Sends a form of names and values, with the CSRF token that a page gives. */
  Reply sendForm(String path, String... fields) {
    var form = new StringBuilder("_csrf=" + field(page("/console/sign-in"), "_csrf"));
    for (int i = 0; i < fields.length; i += 2) {
      form.append('&').append(fields[i]).append('=').append(encoded(fields[i + 1]));
    }
    return sendRaw(path, form.toString());
  }

  Reply sendRaw(String path, String form) {
    return send(
        browser,
        HttpRequest.newBuilder(URI.create(url(path)))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(form))
            .build());
  }

  static String field(String page, String name) {
    Matcher field = Pattern.compile("name=\"" + name + "\" value=\"([^\"]+)\"").matcher(page);
    assertThat(field.find()).as(page).isTrue();
    return field.group(1).replace("&quot;", "\"");
  }

  String signIn(String token) {
    return html(sendForm("/console/sign-in", "token", token), 200);
  }

  String jobPage(String id) {
    return "/console/queues/" + queue + "/job?id=" + encoded(id);
  }
}
