package dev.reprise.internal.deadletter;

import dev.reprise.policy.Failure;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One exception, as a header or a printed stack trace tells of it. */
record Thrown(String type, @Nullable String message) {
  /** A message may have many lines, and runs up to the frames or the next cause. */
  private static final String END =
      "\\r?\\n(?:\\h++(?:at |\\.\\.\\. |Suppressed: )|Caused by: )|\\z";

  /** The causes of a suppressed exception are indented, and so never match. */
  private static final Pattern HEADING =
      Pattern.compile(
          "(?:\\A|\\nCaused by: )([\\w.$]++)(?:: (.*?))?(?=" + END + ")", Pattern.DOTALL);

  /** The exception of a trace, and then its causes. */
  static List<Thrown> in(@Nullable String trace) {
    return trace == null
        ? List.of()
        : HEADING
            .matcher(trace)
            .results()
            .limit(Failure.MAX_NAMES)
            .map(heading -> new Thrown(heading.group(1), heading.group(2)))
            .toList();
  }

  String simpleName() {
    return type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1);
  }
}
