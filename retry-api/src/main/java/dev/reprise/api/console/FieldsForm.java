package dev.reprise.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.InvalidFieldException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a replay's form that edits fields. Each line of its text areas names one. */
record FieldsForm(@Nullable Map<String, String> set, @Nullable List<String> remove) {
  static FieldsForm of(SentForm form) {
    Map<String, String> set = new LinkedHashMap<>();
    for (String line : lines(form, "setFields")) {
      String[] sides = line.split("=", 2);
      if (sides.length < 2) {
        throw InvalidFieldException.of(
            "setFields", line, "must be like /status = value.status.upperAscii()");
      }
      if (set.put(sides[0].strip(), sides[1].strip()) != null) {
        throw InvalidFieldException.of("setFields", sides[0].strip(), "is set twice");
      }
    }
    List<String> remove = lines(form, "removeFields");
    return new FieldsForm(set.isEmpty() ? null : set, remove.isEmpty() ? null : remove);
  }

  private static List<String> lines(SentForm form, String name) {
    return requireNonNullElse(form.text(name), "")
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .toList();
  }

  /** Whether it edits fields in a way whose samples the page did not show. */
  static boolean isUntried(SentForm form) {
    return (form.text("setFields") != null || form.text("removeFields") != null)
        && (form.changed("setFields") || form.changed("removeFields"));
  }
}
