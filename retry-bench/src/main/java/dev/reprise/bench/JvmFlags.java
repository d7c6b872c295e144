package dev.reprise.bench;

import dev.reprise.bench.engine.Engine;
import java.util.ArrayList;
import java.util.List;

/** The flags of a contender's JVMs. */
final class JvmFlags {
  /** These make the most of the parallel collector. The others have the JVM's own choice. */
  private static final List<String> PARALLEL =
      List.of(Engine.SPRING, Engine.DB_SCHEDULER, Engine.KAFKA_ONLY);

  private JvmFlags() {}

  /** Peers get the launcher's flags too, since compact object headers help any program. */
  static List<String> of(String contender, Plan plan, Bench options) {
    String heap = Plan.isOurs(contender) ? plan.heap() : Plan.USUAL_HEAP;
    List<String> flags = new ArrayList<>(ofLauncher());
    flags.addAll(List.of("-Xms" + heap, "-Xmx" + heap));
    flags.addAll(options.jvmFlags);
    flags.addAll(words(options.flagsByContender.getOrDefault(contender, "")));
    if (PARALLEL.contains(contender)
        && flags.stream().noneMatch(flag -> flag.matches("-XX:\\+Use\\w+GC"))) {
      flags.add("-XX:+UseParallelGC");
    }
    return flags;
  }

  private static List<String> ofLauncher() {
    String flags = System.getenv("LAUNCHER_FLAGS");
    if (flags == null) {
      throw new IllegalStateException("Run ./reprise bench, which hands over the launcher's flags");
    }
    return words(flags);
  }

  private static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+", -1));
  }
}
