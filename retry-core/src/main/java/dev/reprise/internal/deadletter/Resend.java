package dev.reprise.internal.deadletter;

import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.JsonHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The mark on a republished record, by which it is known if it comes back. As a header it reads
 * {@code 2 billing order/42}.
 *
 * @param count how many times the record has been republished
 * @param queue that of the job that last republished it
 * @param id that job's id
 */
public record Resend(int count, String queue, String id) {
  /** Not a {@code reprise-} header, so that it passes through intake with the user's own. */
  public static final String HEADER = "__reprise.resent";

  private static final Pattern TEXT =
      Pattern.compile("(\\d{1,9}) ([\\w-]{1,100}) (\\P{Cc}{1,255})");

  /** The mark on a record, if it has one that can be read. */
  public static Optional<Resend> of(Payload record) {
    Optional<Resend> last = Optional.empty();
    for (Header header : JsonHeaders.decoded(record.headers())) {
      if (header.name().equals(HEADER) && header.value() != null) {
        Matcher text = TEXT.matcher(header.text());
        if (text.matches()) {
          last =
              Optional.of(
                  new Resend(Integer.parseInt(text.group(1)), text.group(2), text.group(3)));
        }
      }
    }
    return last;
  }

  /**
   * A job's record as it is republished, with a new mark. Frameworks' notes of its failure are left
   * off: with them it would resume its old count of attempts, or be taken for unreadable again.
   */
  public static Payload prepare(Payload job, String queue, String id) {
    List<Header> headers = new ArrayList<>(job.headers());
    headers.removeIf(h -> h.name().equals(HEADER) || Format.isFrameworkHeader(h.name()));
    int count = of(job).map(Resend::count).orElse(0) + 1;
    headers.add(Header.of(HEADER, count + " " + queue + " " + id));
    return new Payload(job.key(), job.value(), headers);
  }
}
