package dev.reprise.content.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A schema registry with Confluent's REST API.
 *
 * @param url without one, only JSON is decoded
 * @param username with {@code password}, for basic authentication
 * @param token for bearer authentication
 * @param timeout for each call
 */
@ConfigurationProperties(prefix = "reprise.schema-registry", ignoreUnknownFields = false)
public record RegistryProperties(
    @Nullable URI url,
    @Nullable String username,
    @Nullable String password,
    @Nullable String token,
    @DefaultValue("3s") Duration timeout) {

  public RegistryProperties {
    if (url != null) {
      require(
          url.toString().matches("(?i)https?://[^?#,]+") && url.getHost() != null,
          "url must be one http or https address, without a query");
      require(url.getUserInfo() == null, "url may hold no user; set username and password");
    }
    require((username == null) == (password == null), "username and password go together");
    require(username == null || token == null, "token cannot go with username");
    require(token == null || token.strip().matches("\\p{Graph}+"), "token must be one word");
    require(timeout.isPositive(), "timeout must be above zero");
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException("reprise.schema-registry." + problem);
    }
  }

  @Nullable String authorization() {
    if (username != null) {
      return "Basic "
          + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
    }
    return token == null ? null : "Bearer " + token.strip();
  }

  /** Secrets stay out of logs. */
  @Override
  public String toString() {
    return "RegistryProperties[" + url + "]";
  }
}
