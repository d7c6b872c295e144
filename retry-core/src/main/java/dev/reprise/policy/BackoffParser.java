package dev.reprise.policy;

import dev.reprise.policy.internal.Durations;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a {@link Backoff}. */
final class BackoffParser {
  private static final String FIELD = "backoff";
  private static final Pattern CALL = Pattern.compile("([a-z]+)\\s*(?:\\(([^()]*)\\))?");
  private static final Pattern COUNTED = Pattern.compile("(?s)(\\d{1,9})\\s*[x×](.*)");
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

  private BackoffParser() {}

  static Backoff parse(String text) {
    String clean = text.strip().toLowerCase(Locale.ROOT);
    if (!clean.isEmpty() && "0123456789.-p".indexOf(clean.charAt(0)) >= 0 && !clean.contains("(")) {
      return Backoff.fixed(duration(clean));
    }
    Matcher call = CALL.matcher(clean);
    if (!call.matches()) {
      throw unknown(text);
    }
    List<String> arguments = arguments(call);
    return switch (call.group(1)) {
      case "fixed" -> Backoff.fixed(positional(arguments, 1, "fixed(10s)").getFirst());
      case "random" -> {
        List<Duration> ends = positional(arguments, 2, "random(1s, 3s)");
        yield Backoff.random(ends.get(0), ends.get(1));
      }
      case "exponential" -> exponential(arguments);
      case "linear" -> linear(arguments);
      case "steps" -> new Backoff.Steps(arguments.stream().map(BackoffParser::step).toList());
      default -> throw unknown(text);
    };
  }

  private static List<String> arguments(Matcher call) {
    String list = call.group(2);
    return list == null || list.isBlank()
        ? List.of()
        : Arrays.stream(list.split(",")).map(String::strip).toList();
  }

  private static Backoff exponential(List<String> arguments) {
    Map<String, String> given = named(arguments, List.of("initial", "factor", "min", "max"));
    String factor = given.getOrDefault("factor", "2");
    if (!NUMBER.matcher(factor).matches()) {
      throw InvalidFieldException.of(FIELD, factor, "is not a factor; write it like 2 or 1.5");
    }
    return new Backoff.Exponential(
        duration(given.getOrDefault("initial", "1s")),
        Double.parseDouble(factor),
        duration(given.getOrDefault("min", "0s")),
        duration(given.getOrDefault("max", "1h")));
  }

  private static Backoff linear(List<String> arguments) {
    Map<String, String> given = named(arguments, List.of("initial", "step", "max"));
    return Backoff.linear(
        duration(given.getOrDefault("initial", "1s")),
        duration(given.getOrDefault("step", "5s")),
        duration(given.getOrDefault("max", "1h")));
  }

  private static Backoff.Step step(String argument) {
    Matcher counted = COUNTED.matcher(argument);
    return counted.matches()
        ? Backoff.step(Integer.parseInt(counted.group(1)), duration(counted.group(2)))
        : Backoff.step(1, duration(argument));
  }

  private static List<Duration> positional(List<String> arguments, int count, String example) {
    if (arguments.size() != count || arguments.stream().anyMatch(a -> a.contains("="))) {
      throw new InvalidFieldException(FIELD, "write it like " + example);
    }
    return arguments.stream().map(BackoffParser::duration).toList();
  }

  private static Map<String, String> named(List<String> arguments, List<String> names) {
    Map<String, String> given = new HashMap<>();
    for (String argument : arguments) {
      int equals = argument.indexOf('=');
      String name = equals < 0 ? "" : argument.substring(0, equals).strip();
      if (!names.contains(name)) {
        throw InvalidFieldException.of(
            FIELD, argument, "must be name=value, with one of " + String.join(", ", names));
      }
      if (given.put(name, argument.substring(equals + 1).strip()) != null) {
        throw new InvalidFieldException(FIELD, name + " is given twice; remove one");
      }
    }
    return given;
  }

  private static Duration duration(String text) {
    return Durations.parse(FIELD, text);
  }

  private static InvalidFieldException unknown(String text) {
    return InvalidFieldException.of(
        FIELD,
        text,
        "is not a backoff; write it like 10s, exponential(initial=1s, factor=2, max=1h),"
            + " linear(initial=1s, step=5s, max=1h), random(1s, 3s) or steps(2x10s, 1m)");
  }
}
