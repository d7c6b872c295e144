package dev.reprise.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.reprise.api.http.Page;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.ui.Model;

/** Makes links that keep the present page's parameters. All of a page's state is in those. */
public final class Here {
  private final HttpServletRequest request;

  private final String path;

  Here(HttpServletRequest request) {
    this(request, request.getRequestURI());
  }

  private Here(HttpServletRequest request, String path) {
    this.request = request;
    this.path = path;
  }

  /** For a page that is shown again in answer to one of its forms. */
  static void showAgain(String path, HttpServletRequest request, Model model) {
    model.addAttribute("here", new Here(request, request.getContextPath() + path));
    model.addAttribute("address", request.getContextPath() + path);
  }

  /** What was typed in a field if its form was just sent to this action, and else the default. */
  public String typed(String action, String name, @Nullable Object otherwise) {
    boolean sent = isForm() && request.getRequestURI().endsWith("/" + action);
    return Objects.toString(sent ? request.getParameter(name) : otherwise, "");
  }

  private boolean isForm() {
    return request.getMethod().equals("POST");
  }

  /** This page with one parameter changed or, with null, taken off; from its first item. */
  public String with(String name, @Nullable Object value) {
    Map<String, String> parameters = parameters();
    String selection = isForm() ? null : request.getParameter("selection");
    if (selection != null) {
      parameters.put("selection", selection);
    }
    if (value == null) {
      parameters.remove(name);
    } else {
      parameters.put(name, value.toString());
    }
    return link(path, parameters);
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

  /** The parameters that have a value, but for the place in a list and the state of a scan. */
  public Map<String, String> parameters() {
    Map<String, String> parameters = new LinkedHashMap<>();
    if (!isForm()) {
      request.getParameterMap().forEach((name, values) -> parameters.put(name, values[0]));
    }
    parameters.values().removeIf(String::isBlank);
    parameters
        .keySet()
        .removeAll(
            List.of("cursor", "_csrf", "selection", "scan", "stopped", "scanned", "notApplicable"));
    return parameters;
  }

  /** The progress of a list's search, over this page and those before it. */
  public Page.@Nullable Progress progress(Page<?> page) {
    Page.Progress scan = page.scan();
    return scan == null
        ? null
        : new Page.Progress(
            earlier("scanned") + scan.scanned(),
            earlier("notApplicable") + scan.notApplicable(),
            scan.total());
  }

  private long earlier(String name) {
    String count = request.getParameter(name);
    return count != null && count.matches("[0-9]{1,15}") ? Long.parseLong(count) : 0;
  }

  /** The page after this one. */
  public String next(Page<?> page) {
    Page.Progress scan = progress(page);
    return with("cursor", page.next())
        + (scan == null
            ? ""
            : "&scanned=" + scan.scanned() + "&notApplicable=" + scan.notApplicable());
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
