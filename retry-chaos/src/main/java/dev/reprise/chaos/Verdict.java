package dev.reprise.chaos;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The breaches that were found, with a few examples of each. */
final class Verdict {
  private static final int EXAMPLES = 5;

  private final Map<Breach, List<String>> found = new EnumMap<>(Breach.class);

  /** Notes a breach if the condition holds. The example is a format and its arguments. */
  @SuppressWarnings("AnnotateFormatMethod")
  synchronized void breachIf(boolean broken, Breach breach, String example, Object... arguments) {
    if (broken) {
      found.computeIfAbsent(breach, b -> new ArrayList<>()).add(example.formatted(arguments));
    }
  }

  synchronized Set<Breach> breaches() {
    return Set.copyOf(found.keySet());
  }

  @Override
  public synchronized String toString() {
    var text = new StringBuilder("  Count  Promise\n");
    for (Breach breach : Breach.values()) {
      List<String> examples = found.getOrDefault(breach, List.of());
      text.append("%7d  %s\n".formatted(examples.size(), breach.line));
      examples.stream()
          .limit(EXAMPLES)
          .forEach(e -> text.append(" ".repeat(14)).append(e).append('\n'));
    }
    return text.toString();
  }
}
