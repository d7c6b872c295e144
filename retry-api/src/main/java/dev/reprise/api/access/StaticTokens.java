package dev.reprise.api.access;

import dev.reprise.api.ApiProperties;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.AuthenticatedPrincipal;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;

/** The tokens in the configuration. They are looked up by digest, so timing tells nothing. */
@Component
public final class StaticTokens {
  private static final Logger LOG = LoggerFactory.getLogger(StaticTokens.class);
  private static final int GUESSABLE_BELOW = 16;

  private final Map<String, Caller> byDigest = new HashMap<>();

  StaticTokens(ApiProperties properties) {
    String admin = properties.token();
    if (admin != null && !admin.isBlank()) {
      add("reprise.api.token", new ApiProperties.Token("admin", admin, Role.ADMIN, null));
    }
    for (int i = 0; i < properties.tokens().size(); i++) {
      add("reprise.api.tokens[" + i + "]", properties.tokens().get(i));
    }
  }

  /** The proof of a token, if it is one of these. It holds only the digest, and may be stored. */
  public Optional<Authentication> authenticate(String token) {
    String digest = digest(token);
    return callerOf(digest)
        .map(caller ->
            UsernamePasswordAuthenticationToken.authenticated(
                new Holder(caller.name(), digest), null, List.of()));
  }

  public boolean isEmpty() {
    return byDigest.isEmpty();
  }

  Optional<Caller> callerOf(String digest) {
    return Optional.ofNullable(byDigest.get(digest));
  }

  private void add(String key, ApiProperties.Token entry) {
    String name = entry.name();
    String token = entry.token();
    if (name == null || name.isBlank() || token == null || token.isBlank()) {
      throw new AccessSettingsException(key + " needs a name and a token.");
    }
    // Spring leaves a placeholder as it is if nothing has that name, and anyone could guess it.
    if (token.contains("${")) {
      throw new AccessSettingsException(key + " refers to a variable that is not set.");
    }
    if (!token.strip().matches("[ -~]+")) {
      throw new AccessSettingsException(key + " must be printable ASCII, to fit in a header.");
    }
    if (token.strip().length() < GUESSABLE_BELOW) {
      LOG.warn("{} is short enough to guess; make one with: openssl rand -hex 24", key);
    }
    var caller =
        new Caller(
            name.strip(),
            List.of(AccessSettingsException.grant(key, entry.role(), entry.queues())));
    if (byDigest.put(digest(token), caller) != null) {
      throw new AccessSettingsException(key + " repeats an earlier token.");
    }
  }

  private static String digest(String token) {
    return org.springframework.security.core.token.Sha512DigestUtils.shaHex(token.strip());
  }

  record Holder(String name, String digest) implements AuthenticatedPrincipal, Serializable {
    @Override
    public String getName() {
      return name;
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
