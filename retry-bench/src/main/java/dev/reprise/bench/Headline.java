package dev.reprise.bench;

/** The label of the figure that decides a workload, and which way is better. */
public record Headline(String label, boolean higherIsBetter) {
  public static Headline highest(String label) {
    return new Headline(label, true);
  }

  public static Headline lowest(String label) {
    return new Headline(label, false);
  }

  /** The round's headline figure, turned so that higher is better. */
  double score(Figures figures) {
    return advantage(figures.get(label), 1);
  }

  /** How many times better {@code figure} is than {@code other}. */
  double advantage(double figure, double other) {
    return higherIsBetter ? figure / other : other / figure;
  }
}
