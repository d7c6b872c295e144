package dev.reprise.bench;

import dev.reprise.bench.engine.Engine;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The measured rounds of a workload. A figure that was not measured reads as NaN. */
public final class Results {
  private final Map<String, Map<String, List<Double>>> byLabel = new LinkedHashMap<>();
  private final List<String> contenders;

  Results(List<String> contenders) {
    this.contenders = contenders;
  }

  void add(String contender, Figures figures) {
    figures
        .values()
        .forEach((label, value) ->
            byLabel
                .computeIfAbsent(label, _ -> new LinkedHashMap<>())
                .computeIfAbsent(contender, _ -> new ArrayList<>())
                .add(value));
  }

  public double median(String contender, String label) {
    List<Double> values = sorted(contender, label);
    int size = values.size();
    return size == 0 ? Double.NaN : (values.get(size / 2) + values.get((size - 1) / 2)) / 2;
  }

  /** How many times better the contender's median is than that of the best peer. */
  public double againstBestPeer(String contender, Headline headline) {
    double ours = median(contender, headline.label());
    return contenders.stream()
        .filter(Plan::isPeer)
        .mapToDouble(peer -> headline.advantage(ours, median(peer, headline.label())))
        .min()
        .orElse(Double.NaN);
  }

  void print(PrintStream out, Headline headline) {
    int width = byLabel.keySet().stream().mapToInt(String::length).max().orElse(0) + 2;
    out.println();
    out.println(row(width, "median (range)", contenders));
    for (String label : byLabel.keySet()) {
      out.println(row(width, label, contenders.stream().map(c -> cell(c, label)).toList()));
    }
    for (String ours : contenders.stream().filter(Plan::isOurs).toList()) {
      String label = headline.label();
      printRatio(out, ours + " against the best peer", label, againstBestPeer(ours, headline));
      printRatio(
          out,
          ours + " against the baseline " + Engine.KAFKA_ONLY,
          label,
          headline.advantage(median(ours, label), median(Engine.KAFKA_ONLY, label)));
    }
  }

  private static void printRatio(PrintStream out, String what, String label, double ratio) {
    if (!Double.isNaN(ratio)) {
      out.printf(Locale.ROOT, "%s, by %s: %.2f%n", what, label, ratio);
    }
  }

  static String format(double value) {
    boolean whole = Math.abs(value) >= 100 || value == Math.rint(value);
    return String.format(Locale.ROOT, whole ? "%,.0f" : "%.2f", value);
  }

  private String cell(String contender, String label) {
    List<Double> values = sorted(contender, label);
    if (values.isEmpty()) {
      return "-";
    }
    String range = " (" + format(values.getFirst()) + "-" + format(values.getLast()) + ")";
    return format(median(contender, label)) + (values.size() > 1 ? range : "");
  }

  private static String row(int width, String label, List<String> cells) {
    StringBuilder row =
        new StringBuilder(label).append(" ".repeat(Math.max(2, width - label.length())));
    cells.forEach(cell -> row.append(String.format("%-26s ", cell)));
    return row.toString().stripTrailing();
  }

  private List<Double> sorted(String contender, String label) {
    return byLabel.getOrDefault(label, Map.of()).getOrDefault(contender, List.of()).stream()
        .sorted()
        .toList();
  }
}
