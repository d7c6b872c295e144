package dev.reprise.api.console;

import dev.reprise.api.job.Wording;
import java.text.NumberFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Stacked bars as SVG paths, in a box one unit wide for each bar and 100 high.
 *
 * @param ticks the labels of the vertical axis, from the top
 * @param ends the labels of the horizontal axis, from the left
 * @param hints one for each bar
 */
public record Chart(
    String title,
    List<Layer> layers,
    List<String> ticks,
    List<String> ends,
    List<String> hints,
    boolean empty) {
  private static final double HEIGHT = 100;

  /** So that a bar of one is still seen beside a bar of a million. */
  private static final double LEAST_HEIGHT = 1;

  /**
   * The values of one colour.
   *
   * @param tone a class of the style sheet
   */
  record Series(String name, String tone, long[] values) {}

  /** A series as it is drawn. */
  public record Layer(String name, String tone, String path) {}

  /** What the values measure, and so which numbers are round. */
  enum Unit {
    COUNT(1),
    MILLIS(1, 1000, 60_000, 3_600_000, 86_400_000);

    @SuppressWarnings("ImmutableEnumChecker") // Never changed.
    private final long[] bases;

    Unit(long... bases) {
      this.bases = bases;
    }

    /** A round number that is no less than the value, and whose half is round too. */
    long ceiling(long value) {
      long base = Arrays.stream(bases).filter(b -> 2 * b <= value).max().orElse(1);
      for (long power = base; ; power *= 10) {
        for (int step : new int[] {2, 4, 6, 10}) {
          if (step * power >= value) {
            return step * power;
          }
        }
      }
    }

    String label(long value) {
      if (this == MILLIS && value > 0) {
        return Wording.span(Duration.ofMillis(value));
      }
      return NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT)
          .format(value);
    }
  }

  static Chart of(
      String title, Unit unit, List<Series> stack, List<String> ends, IntFunction<String> hint) {
    int bars = stack.getFirst().values().length;
    long most =
        IntStream.range(0, bars)
            .mapToLong(bar -> stack.stream().mapToLong(series -> series.values()[bar]).sum())
            .max()
            .orElse(0);
    long top = unit.ceiling(most);
    double[] filled = new double[bars];
    List<Layer> layers = new ArrayList<>();
    for (Series series : stack) {
      layers.add(new Layer(series.name(), series.tone(), draw(series.values(), top, filled)));
    }
    return new Chart(
        title,
        layers,
        List.of(unit.label(top), unit.label(top / 2), "0"),
        ends,
        IntStream.range(0, bars).mapToObj(hint).toList(),
        most == 0);
  }

  private static String draw(long[] values, long top, double[] filled) {
    var path = new StringBuilder();
    for (int bar = 0; bar < values.length; bar++) {
      if (values[bar] > 0) {
        double height = Math.max(LEAST_HEIGHT, HEIGHT * values[bar] / top);
        filled[bar] += height;
        path.append('M').append(bar).append(".1 ").append(tenths(HEIGHT - filled[bar]));
        path.append("h.8v").append(tenths(height)).append("h-.8z");
      }
    }
    return path.toString();
  }

  private static double tenths(double value) {
    return Math.round(value * 10) / 10.0;
  }
}
