package dev.reprise.worker.internal.consume;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * A committed offset and its metadata, which reads like {@code reprise1 owned 0 2o5f1l}.
 *
 * @param owned whether a worker has the partition; one that lets it go in good order clears this
 * @param lentUntil when, on the service's clock, every lent job will have ended
 * @param spans the marks from the offset on; whatever lies beyond them is open
 */
record Checkpoint(long offset, boolean owned, long lentUntil, List<Span> spans) {
  /** Below the 4,096 characters that brokers allow by default. */
  private static final int MAX_TEXT = 4000;

  private static final Pattern TEXT = Pattern.compile("reprise1 (owned|free) (\\d{1,18}) (\\w*)");
  private static final Pattern SPAN = Pattern.compile("\\G(\\d{1,15})(\\D)");

  /** The offsets below {@code end} that the span before does not cover. */
  record Span(long end, Mark mark) {}

  static Checkpoint at(long offset) {
    return new Checkpoint(offset, false, 0, List.of());
  }

  /** Metadata that another program wrote is ignored. */
  static Checkpoint read(OffsetAndMetadata committed) {
    Matcher text = TEXT.matcher(committed.metadata());
    if (!text.matches()) {
      return at(committed.offset());
    }
    List<Span> spans = new ArrayList<>();
    long end = committed.offset();
    for (Matcher span = SPAN.matcher(text.group(3)); span.find(); ) {
      end += Long.parseLong(span.group(1));
      spans.add(new Span(end, Mark.of(span.group(2).charAt(0)).orElse(Mark.OPEN)));
    }
    return new Checkpoint(
        committed.offset(), text.group(1).equals("owned"), Long.parseLong(text.group(2)), spans);
  }

  /** Spans that do not fit are left out, and their jobs may then run again. */
  OffsetAndMetadata write() {
    return new OffsetAndMetadata(offset, text());
  }

  boolean fits() {
    return text().length() < MAX_TEXT;
  }

  /** What this means once its owner has died, which may have started any offset below the end. */
  Checkpoint afterCrash(long logEnd) {
    List<Span> after = new ArrayList<>();
    long end = offset;
    for (Span span : spans) {
      after.add(new Span(span.end(), span.mark().afterCrash()));
      end = span.end();
    }
    if (logEnd > end) {
      after.add(new Span(logEnd, Mark.DOUBTFUL));
    }
    return new Checkpoint(offset, false, lentUntil, after);
  }

  private String text() {
    var text = new StringBuilder("reprise1 " + (owned ? "owned " : "free ") + lentUntil + " ");
    long start = offset;
    for (int i = 0; i < spans.size() && text.length() < MAX_TEXT; i++) {
      text.append(spans.get(i).end() - start).append(spans.get(i).mark().letter);
      start = spans.get(i).end();
    }
    return text.toString();
  }
}
