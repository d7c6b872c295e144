package dev.reprise.store.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Text that may be a job's id, its key, one of its tags or its trace id.
 *
 * @param keyQueues the queues in which it may match a key; null for all
 */
public record SearchTerm(String text, @Nullable List<String> keyQueues) {
  /** A trace id, alone or in a whole {@code traceparent}. */
  private static final Pattern TRACE =
      Pattern.compile("(?:00-)?(\\p{XDigit}{32})(?:-\\p{XDigit}{16}-\\p{XDigit}{2})?");

  /** Gives the statement the first arguments of the SQL function {@code jobs_known_as}. */
  static JdbcClient.StatementSpec bind(
      JdbcClient.StatementSpec statement, @Nullable SearchTerm term) {
    List<String> queues = term == null ? null : term.keyQueues;
    return statement
        .param("term", term == null ? null : term.text)
        .param("termKey", term == null ? null : term.key())
        .param("keyQueues", queues == null ? null : queues.toArray(String[]::new))
        .param("traceId", term == null ? null : term.traceId());
  }

  private byte @Nullable [] key() {
    return keyQueues != null && keyQueues.isEmpty() ? null : text.getBytes(UTF_8);
  }

  private byte @Nullable [] traceId() {
    Matcher trace = TRACE.matcher(text);
    return trace.matches() ? trace.group(1).toLowerCase(Locale.ROOT).getBytes(UTF_8) : null;
  }
}
