package dev.reprise.api.access;

import dev.reprise.api.ApiProperties;
import dev.reprise.wire.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads a caller from the claims of an access token or an ID token. */
@Component
final class Claims {
  private static final Pattern ROLE =
      Pattern.compile("(?i)reprise:(viewer|operator|admin)(?::([\\w-]{1,100}))?");
  private static final int MAX_NAME = 255;

  private final ApiProperties.Oidc settings;
  private final Map<String, List<Grant>> groups = new HashMap<>();

  Claims(ApiProperties properties) {
    settings = properties.oidc();
    for (int i = 0; i < settings.groups().size(); i++) {
      ApiProperties.Group group = settings.groups().get(i);
      String key = "reprise.api.oidc.groups[" + i + "]";
      if (group.name() == null) {
        throw new AccessSettingsException(key + " needs a name.");
      }
      groups
          .computeIfAbsent(group.name(), name -> new ArrayList<>())
          .add(AccessSettingsException.grant(key, group.role(), group.queues()));
    }
  }

  Caller callerOf(Map<String, Object> claims) {
    List<Grant> grants = new ArrayList<>();
    for (String value : values(claim(claims, settings.rolesClaim()))) {
      grants.addAll(groups.getOrDefault(value, List.of()));
      Matcher role = ROLE.matcher(value);
      if (role.matches()) {
        String queue = role.group(2);
        grants.add(
            new Grant(
                Role.valueOf(role.group(1).toUpperCase(Locale.ROOT)),
                queue == null ? null : List.of(queue)));
      }
    }
    Object name = claims.getOrDefault(settings.nameClaim(), claims.get("sub"));
    return new Caller(Text.oneLine(String.valueOf(name), MAX_NAME), grants);
  }

  /** A claim's own name may hold dots, as a URL does. */
  private static @Nullable Object claim(Map<?, ?> claims, String path) {
    int dot = path.indexOf('.');
    if (dot < 0 || claims.containsKey(path)) {
      return claims.get(path);
    }
    return claims.get(path.substring(0, dot)) instanceof Map<?, ?> inner
        ? claim(inner, path.substring(dot + 1))
        : null;
  }

  private static List<String> values(@Nullable Object claim) {
    if (claim instanceof Collection<?> list) {
      return list.stream().map(String::valueOf).toList();
    }
    return claim instanceof String text ? List.of(text.split(" ", -1)) : List.of();
  }
}
