package dev.reprise.bench;

import dev.reprise.bench.engine.Engine;
import java.util.List;

/**
 * What the harness needs to know of a workload.
 *
 * @param contenders ours first; a name that starts with {@code reprise} is ours, and any other but
 *     the baseline's is a peer
 * @param headline the figure that contenders are compared by
 * @param heap the heap of our JVMs, as for {@code -Xmx}
 */
public record Plan(
    String name,
    String summary,
    List<String> contenders,
    Headline headline,
    WarmUp warmUp,
    int rounds,
    String heap) {
  static final String USUAL_HEAP = "2g";

  /** With three measured rounds. */
  public Plan(
      String name, String summary, List<String> contenders, Headline headline, WarmUp warmUp) {
    this(name, summary, contenders, headline, warmUp, 3, USUAL_HEAP);
  }

  public Plan(
      String name,
      String summary,
      List<String> contenders,
      Headline headline,
      int warmUps,
      int rounds) {
    this(name, summary, contenders, headline, warmUps, rounds, USUAL_HEAP);
  }

  public Plan(
      String name,
      String summary,
      List<String> contenders,
      Headline headline,
      int warmUps,
      int rounds,
      String heap) {
    this(name, summary, contenders, headline, WarmUp.exactly(warmUps), rounds, heap);
  }

  static boolean isOurs(String contender) {
    return contender.startsWith("reprise");
  }

  static boolean isPeer(String contender) {
    return !isOurs(contender) && !contender.equals(Engine.KAFKA_ONLY);
  }
}
