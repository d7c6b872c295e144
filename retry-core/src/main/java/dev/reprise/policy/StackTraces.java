package dev.reprise.policy;

import static java.util.stream.Collectors.joining;

import dev.reprise.wire.internal.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Renders stack traces as the JDK does. In a storm the same frames recur, so their text is kept.
 */
final class StackTraces {
  private static final int MAX_KEPT = 256;
  private static final Map<List<StackTraceElement>, String> TEXTS = new ConcurrentHashMap<>();

  private StackTraces() {}

  /** Null where the trace would say no more than the name and the message do. */
  static @Nullable String render(Throwable error) {
    List<Throwable> causes = Failure.causes(error);
    if (causes.size() == 1 && error.getSuppressed().length == 0) {
      List<StackTraceElement> frames = Arrays.asList(error.getStackTrace());
      return frames.isEmpty() ? null : heading(error) + frames(frames, Failure.MAX_STACK_TRACE);
    }
    // Each cause has a share of the limit, so that a deep wrapper cannot crowd out the root.
    int share = Failure.MAX_STACK_TRACE / causes.size();
    StringBuilder text = new StringBuilder();
    List<StackTraceElement> outer = List.of();
    for (Throwable cause : causes) {
      List<StackTraceElement> all = Arrays.asList(cause.getStackTrace());
      int common = commonEnd(all, outer);
      String heading = (text.isEmpty() ? "" : "Caused by: ") + heading(cause);
      text.append(heading);
      text.append(frames(all.subList(0, all.size() - common), share - heading.length()));
      if (common > 0) {
        text.append("\t... ").append(common).append(" more\n");
      }
      for (Throwable suppressed : cause.getSuppressed()) {
        text.append("\tSuppressed: ").append(heading(suppressed));
      }
      outer = all;
    }
    return text.toString();
  }

  private static String heading(Throwable error) {
    return Text.bounded(error.toString(), Failure.MAX_NAME + Failure.MAX_MESSAGE) + "\n";
  }

  private static int commonEnd(List<StackTraceElement> a, List<StackTraceElement> b) {
    int common = 0;
    while (common < Math.min(a.size(), b.size())
        && a.get(a.size() - 1 - common).equals(b.get(b.size() - 1 - common))) {
      common++;
    }
    return common;
  }

  private static String frames(List<StackTraceElement> frames, int limit) {
    String text = TEXTS.get(frames);
    if (text == null) {
      text = frames.stream().map(frame -> "\tat " + frame + "\n").collect(joining());
      if (TEXTS.size() >= MAX_KEPT) {
        TEXTS.clear();
      }
      TEXTS.put(frames, text);
    }
    return text.length() <= limit ? text : text.substring(0, text.lastIndexOf('\n', limit) + 1);
  }
}
