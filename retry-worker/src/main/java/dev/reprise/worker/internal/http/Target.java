package dev.reprise.worker.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.JobFailure;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/** The configured URL, into whose path and query a job's id or key may go. */
final class Target {
  private static final String ID = "{id}";
  private static final String KEY = "{key}";

  private final String template;
  private final @Nullable URI fixed;

  /** No message quotes the URL, which may hold a secret. */
  Target(String url) {
    template = url.strip();
    URI one = parse(template.replace(ID, "a").replace(KEY, "a"));
    URI other = parse(template.replace(ID, "b").replace(KEY, "b"));
    if (one.getRawAuthority() == null || !String.valueOf(one.getScheme()).matches("(?i)https?")) {
      throw refusal("must be like http://host/path or https://host/path");
    }
    if (one.getRawAuthority().contains("@")) {
      throw refusal("cannot hold a user or password; set an Authorization header");
    }
    if (!one.getRawAuthority().equals(other.getRawAuthority())) {
      throw refusal("can have {id} and {key} only in its path and query");
    }
    fixed = one.equals(other) ? one : null;
  }

  URI of(Attempt attempt) {
    if (fixed != null) {
      return fixed;
    }
    return URI.create(fill(fill(template, ID, attempt.id().getBytes(UTF_8)), KEY, attempt.key()));
  }

  private static String fill(String url, String placeholder, byte @Nullable [] bytes) {
    if (!url.contains(placeholder)) {
      return url;
    }
    String text = bytes == null ? "" : Percent.inUrl(bytes);
    // Each of these would name another resource than the one that the URL is for.
    if (text.isEmpty() || text.equals(".") || text.equals("..")) {
      throw JobFailure.named("bad-url", "The URL's " + placeholder + " cannot be empty, . or ..")
          .permanent();
    }
    return url.replace(placeholder, text);
  }

  private static URI parse(String url) {
    try {
      return new URI(url);
    } catch (URISyntaxException e) {
      throw refusal("is not a URL: " + e.getReason());
    }
  }

  private static InvalidFieldException refusal(String problem) {
    return new InvalidFieldException("http.url", problem);
  }
}
