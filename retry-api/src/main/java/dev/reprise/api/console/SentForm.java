package dev.reprise.api.console;

import dev.reprise.policy.InvalidFieldException;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a form, read one by one so that a bad one can be shown beside the rest. A form that
 * changes settings also sends each as it was shown, as {@code was.NAME}.
 */
record SentForm(HttpServletRequest request) {
  private static final int MAX_DIGITS = 40;

  /** Null if it is blank. */
  @Nullable String text(String name) {
    String text = request.getParameter(name);
    return text == null || text.isBlank() ? null : text.strip();
  }

  /** A box that is not ticked is not sent. */
  boolean ticked(String name) {
    return text(name) != null;
  }

  boolean changed(String name) {
    return !Objects.equals(text(name), text("was." + name));
  }

  /** Null if the user left the field as it was. */
  <T> @Nullable T ifChanged(String name, Function<String, @Nullable T> read) {
    return changed(name) ? read.apply(name) : null;
  }

  @Nullable Double decimal(String name) {
    return number(name, BigDecimal::doubleValue, "a number like 1000 or 2.5");
  }

  @Nullable Integer whole(String name) {
    return number(name, BigDecimal::intValueExact, "a whole number like 1000");
  }

  private <N> @Nullable N number(String name, Function<BigDecimal, N> convert, String expected) {
    String text = text(name);
    if (text == null) {
      return null;
    }
    if (text.length() > MAX_DIGITS) {
      throw InvalidFieldException.of(name, text, "is too long");
    }
    try {
      return convert.apply(new BigDecimal(text));
    } catch (NumberFormatException | ArithmeticException e) {
      throw InvalidFieldException.of(name, text, "is not " + expected);
    }
  }
}
