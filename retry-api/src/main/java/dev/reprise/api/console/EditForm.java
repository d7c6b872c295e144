package dev.reprise.api.console;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.reprise.api.dlq.JobEdit;
import dev.reprise.api.http.Bytes;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.HeaderJson;
import dev.reprise.api.job.JobDetail;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.policy.InvalidFieldException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A job's value and headers as text to edit. Browsers rewrite line ends, so a value with a carriage
 * return is edited as base64, like one that is not text.
 *
 * @param headers a JSON list, one header on a line
 */
public record EditForm(String value, boolean base64, String headers) {

  static EditForm of(JobDetail job) {
    Bytes value = requireNonNullElse(job.value(), Bytes.ofText(""));
    String text = value.text();
    String headers =
        job.headers().stream()
            .map(JsonMapper.shared()::writeValueAsString)
            .collect(joining(",\n ", "[", "]"));
    return text != null && text.indexOf('\r') < 0
        ? new EditForm(text, false, headers)
        : new EditForm(Base64.getEncoder().encodeToString(value.decode("value")), true, headers);
  }

  /** Reads the fields untrimmed. */
  static EditForm sent(HttpServletRequest request) {
    return new EditForm(
        area(request, "value"), request.getParameter("base64") != null, area(request, "headers"));
  }

  /** Only what differs from the job as it is, so that an untouched null value stays null. */
  JobEdit changesFrom(
      EditForm before, FieldsForm fields, @Nullable PolicyJson policy, JsonMapper json) {
    Bytes bytes = base64 ? new Bytes(null, value) : Bytes.ofText(value);
    return new JobEdit(
        value.equals(before.value) && base64 == before.base64 ? null : bytes,
        null,
        fields.set(),
        fields.remove(),
        headers.equals(before.headers) ? null : parseHeaders(json),
        null,
        null,
        policy);
  }

  /** Refuses a value that was JSON and is no longer, which is most likely a slip. */
  void requireStillJson(EditForm before) {
    if (base64
        || before.base64
        || !before.value.stripLeading().matches("(?s)[{\\[].*")
        || jsonError(before.value) != null) {
      return;
    }
    String error = jsonError(value);
    if (error != null) {
      throw new InvalidFieldException(
          "value", "was JSON, and now " + error + "; mend it, or tick the box to send it as it is");
    }
  }

  private static @Nullable String jsonError(String text) {
    try {
      return JsonMapper.shared().readTree(text).isMissingNode() ? "is empty" : null;
    } catch (JacksonException e) {
      var at = e.getLocation();
      return at == null
          ? "is not"
          : "breaks at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr());
    }
  }

  private List<HeaderJson> parseHeaders(JsonMapper json) {
    try {
      return headers.isBlank()
          ? List.of()
          : json.readerForListOf(HeaderJson.class).readValue(headers);
    } catch (JacksonException e) {
      throw new InvalidFieldException(
          "headers", "must be JSON like [{\"name\": \"tenant\", \"value\": \"acme\"}]");
    }
  }

  private static String area(HttpServletRequest request, String name) {
    return Fields.required(name, request.getParameter(name)).replace("\r\n", "\n");
  }
}
