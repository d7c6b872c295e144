package dev.reprise.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes links that keep the present page's parameters. All of a page's state is in those. */
public final class Here {
  private final HttpServletRequest request;

  Here(HttpServletRequest request) {
    this.request = request;
  }

  /** This page with one parameter changed or, with null, taken off; from its first item. */
  public String with(String name, @Nullable Object value) {
    Map<String, String> parameters = parameters();
    if (value == null) {
      parameters.remove(name);
    } else {
      parameters.put(name, value.toString());
    }
    return link(request.getRequestURI(), parameters);
  }

  /** Another page with this one's parameters. */
  public String at(String path) {
    return link(request.getContextPath() + path, parameters());
  }

  /** Another page with this one's parameters and one more. */
  public String at(String path, String name, String value) {
    Map<String, String> parameters = parameters();
    parameters.put(name, value);
    return link(request.getContextPath() + path, parameters);
  }

  /** The parameters that have a value, but for the place in a list. */
  public Map<String, String> parameters() {
    Map<String, String> parameters = new LinkedHashMap<>();
    request.getParameterMap().forEach((name, values) -> parameters.put(name, values[0]));
    parameters.values().removeIf(String::isBlank);
    parameters.keySet().removeAll(List.of("cursor", "_csrf"));
    return parameters;
  }

  public boolean isFirstPage() {
    return request.getParameter("cursor") == null;
  }

  private static String link(String path, Map<String, String> parameters) {
    return parameters.isEmpty()
        ? path
        : parameters.entrySet().stream()
            .map(each ->
                URLEncoder.encode(each.getKey(), UTF_8)
                    + "="
                    + URLEncoder.encode(each.getValue(), UTF_8))
            .collect(joining("&", path + "?", ""));
  }
}
