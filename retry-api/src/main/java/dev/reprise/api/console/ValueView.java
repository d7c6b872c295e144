package dev.reprise.api.console;

import static java.util.Objects.requireNonNull;

import dev.reprise.api.http.Bytes;
import dev.reprise.content.Decoded;
import dev.reprise.wire.internal.Text;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/**
 * The start of a job's value, in one of the forms that suit it.
 *
 * @param forms from among {@code json}, {@code text} and {@code hex}
 * @param cut whether there is more than is shown
 */
public record ValueView(String form, List<String> forms, String shown, boolean cut, int size) {
  private static final int MAX_SHOWN = 64 * 1024;
  private static final int HEX_ROW = 16;
  private static final int MAX_HEX_BYTES = 1024 * HEX_ROW;
  private static final ObjectWriter INDENTED =
      JsonMapper.shared()
          .writer()
          .with(
              new DefaultPrettyPrinter(
                      tools.jackson.core.util.Separators.createDefaultInstance()
                          .withObjectNameValueSpacing(
                              tools.jackson.core.util.Separators.Spacing.AFTER))
                  .withArrayIndenter(new DefaultIndenter()));

  /** In the form that is wanted if it suits the value, else in the best one. */
  static ValueView of(Bytes value, @Nullable Decoded decoded, @Nullable String wanted) {
    byte[] bytes = value.decode("value");
    Map<String, String> forms = new LinkedHashMap<>();
    if (decoded != null && decoded.value() != null) {
      forms.put("json", indented(decoded.value()).orElse(decoded.value()));
    }
    if (value.text() != null) {
      indented(value.text()).ifPresent(json -> forms.put("json", json));
      forms.put("text", value.text());
    }
    forms.put("hex", hex(bytes));
    String form =
        wanted != null && forms.containsKey(wanted) ? wanted : forms.keySet().iterator().next();
    String whole = requireNonNull(forms.get(form));
    if (form.equals("hex")) {
      return new ValueView(
          form, List.copyOf(forms.keySet()), whole, bytes.length > MAX_HEX_BYTES, bytes.length);
    }
    return new ValueView(
        form,
        List.copyOf(forms.keySet()),
        Text.bounded(whole, MAX_SHOWN),
        whole.length() > MAX_SHOWN,
        bytes.length);
  }

  /** Copies token by token, which keeps repeated names and numbers as they were written. */
  static Optional<String> indented(String text) {
    if (!text.stripLeading().startsWith("{") && !text.stripLeading().startsWith("[")) {
      return Optional.empty();
    }
    var shown = new StringWriter();
    try (JsonParser in = JsonMapper.shared().createParser(text);
        JsonGenerator out = INDENTED.createGenerator(shown)) {
      while (shown.getBuffer().length() <= MAX_SHOWN && in.nextToken() != null) {
        if (in.currentToken().isNumeric()) {
          out.writeNumber(in.getString());
        } else {
          out.copyCurrentEvent(in);
        }
      }
    } catch (JacksonException e) {
      return Optional.empty();
    }
    return Optional.of(shown.toString());
  }

  private static String hex(byte[] bytes) {
    var dump = new StringBuilder();
    for (int row = 0; row < Math.min(bytes.length, MAX_HEX_BYTES); row += HEX_ROW) {
      int end = Math.min(row + HEX_ROW, bytes.length);
      dump.append(HexFormat.of().toHexDigits((short) row)).append("  ");
      dump.append(HexFormat.ofDelimiter(" ").formatHex(bytes, row, end));
      dump.append("   ".repeat(row + HEX_ROW - end)).append("  ");
      for (int i = row; i < end; i++) {
        dump.append(bytes[i] >= ' ' && bytes[i] <= '~' ? (char) bytes[i] : '.');
      }
      dump.append('\n');
    }
    return dump.toString();
  }
}
