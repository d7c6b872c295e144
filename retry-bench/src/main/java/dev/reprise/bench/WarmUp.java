package dev.reprise.bench;

import java.util.List;

/** How many rounds a contender does before the measured ones: until level, within these bounds. */
public record WarmUp(int least, int most) {
  /** A gain below this cannot be told from noise. */
  private static final double LEVEL = 1.03;

  /** A peer that is far behind needs several gains of this size to become the best. */
  private static final double NEARLY_LEVEL = 1.10;

  /** The share of the best peer's score below which another peer is far behind. */
  static final double FAR_BEHIND = 2.0 / 3;

  public static WarmUp exactly(int rounds) {
    return new WarmUp(rounds, rounds);
  }

  /**
   * Whether a contender needs no further round.
   *
   * @param scores of its rounds so far; higher is better
   */
  boolean isOver(List<Double> scores, boolean farBehind) {
    if (scores.size() >= most) {
      return true;
    }
    if (farBehind && least < most && gainOfLast(1, scores) < NEARLY_LEVEL) {
      return true;
    }
    return scores.size() >= least && gainOfLast(2, scores) < LEVEL;
  }

  static boolean isFarBehind(List<Double> scores, double bestPeer) {
    return !scores.isEmpty() && best(scores) < FAR_BEHIND * bestPeer;
  }

  static double best(List<Double> scores) {
    return scores.stream().reduce(0.0, Math::max);
  }

  /** The best of the last rounds, over the best of those before them. */
  private static double gainOfLast(int rounds, List<Double> scores) {
    int split = scores.size() - rounds;
    return split < 1
        ? Double.POSITIVE_INFINITY
        : best(scores.subList(split, scores.size())) / best(scores.subList(0, split));
  }
}
