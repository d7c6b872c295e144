package dev.reprise.api.console;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.reprise.api.job.Wording;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.policy.internal.Durations;
import dev.reprise.store.control.Activity;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.ui.Model;

/** The stretch of time that charts show, in whole steps that end with the present one. */
record Period(String name, Duration step, Instant from) {
  static final int STEPS = 60;

  /** The store keeps activity in the steps of just these. */
  private static final List<String> NAMES = List.of("1h", "6h", "24h");

  static Period of(@Nullable String range, Instant now) {
    String name = requireNonNullElse(range, NAMES.getFirst());
    if (!NAMES.contains(name)) {
      throw InvalidFieldException.of("range", name, "is not one of " + String.join(", ", NAMES));
    }
    long step = Durations.parse("range", name).dividedBy(STEPS).toMillis();
    return new Period(
        name,
        Duration.ofMillis(step),
        Instant.ofEpochMilli((now.toEpochMilli() / step - STEPS + 1) * step));
  }

  /** Puts the charts of a queue, or of the sum of several, in the model. */
  void plot(List<Activity> activity, Model model) {
    String each = step.toMinutes() == 1 ? " per minute" : " per " + step.toMinutes() + " minutes";
    model.addAttribute("range", name);
    model.addAttribute("ranges", NAMES);
    model.addAttribute("attempts", chart("Attempts" + each, Chart.Unit.COUNT, attempts(activity)));
    model.addAttribute(
        "charts",
        List.of(
            chart(
                "Accepted" + each,
                Chart.Unit.COUNT,
                List.of(series("accepted", "info", activity, Activity::accepted))),
            chart(
                "Died" + each,
                Chart.Unit.COUNT,
                List.of(series("died", "bad", activity, Activity::died))),
            chart(
                "Worst lateness",
                Chart.Unit.MILLIS,
                List.of(series("ms late", "plain", activity, Activity::latenessMaxMs)))));
  }

  static Chart sparkline(List<Activity> activity) {
    return Chart.of("Attempts", Chart.Unit.COUNT, attempts(activity), List.of(), bar -> "");
  }

  private Chart chart(String title, Chart.Unit unit, List<Chart.Series> stack) {
    Duration whole = step.multipliedBy(STEPS);
    List<String> ends =
        List.of(Wording.span(whole) + " ago", Wording.span(whole.dividedBy(2)) + " ago", "now");
    return Chart.of(
        title,
        unit,
        stack,
        ends,
        bar ->
            stack.stream()
                .map(series -> series.values()[bar] + " " + series.name())
                .collect(
                    joining(
                        ", ",
                        LocalTime.ofInstant(from.plus(step.multipliedBy(bar)), ZoneOffset.UTC)
                            + " UTC: ",
                        "")));
  }

  private static List<Chart.Series> attempts(List<Activity> activity) {
    return List.of(
        series("succeeded", "good", activity, Activity::succeeded),
        series("failed", "warn", activity, Activity::failed));
  }

  private static Chart.Series series(
      String name, String tone, List<Activity> activity, ToLongFunction<Activity> value) {
    return new Chart.Series(name, tone, activity.stream().mapToLong(value).toArray());
  }
}
